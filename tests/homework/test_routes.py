"""The files of a bank, its seed and its limits, and the calls of the practice page."""

import asyncio
import csv
import io
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import httpx
import pytest
from bs4 import BeautifulSoup

from tests.homework.reading import NUMBER, number, read_moodle
from whysquared.homework.formats import FORMATS
from whysquared.homework.routes import MAX_VARIANTS
from whysquared.homework.tasks import TASKS
from whysquared.homework.variants import for_practice
from whysquared.scene.links import from_fragment

SEED, SITE = "a-secret-7351", "https://example.edu/stats"
QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}


@pytest.fixture
def post(server):
    with httpx.Client(base_url=f"{server.url}/api/v1/", timeout=120) as client:
        yield lambda path, **body: client.post(path, json=body)


@pytest.fixture(scope="module")
def files(server):
    body = {"variants": 3, "seed": SEED, "site": SITE}
    url = f"{server.url}/api/v1/homework"
    return {name: httpx.post(url, json=body | {"format": name}, timeout=120) for name in FORMATS}


def unzipped(reply):
    with ZipFile(io.BytesIO(reply.content)) as package:
        return {name: package.read(name) for name in package.namelist()}


def assessment_of(package):
    manifest = ElementTree.fromstring(package["imsmanifest.xml"])
    quiz = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
    return ElementTree.fromstring(package[quiz.get("href")]).find("assessment", QTI)


def csv_rows(reply):
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_moodle_gets_a_category_of_variants_for_each_task(files):
    questions = read_moodle(files["moodle"].content)
    categories = [question.category for question in questions]
    assert categories == [each for each in dict.fromkeys(categories) for _ in range(3)]
    assert len({question.name for question in questions}) == len(questions) == 3 * len(TASKS)
    for question in questions:
        assert re.fullmatch("Why Squared/[^/]+", question.category)
        assert question.link.startswith(f"{SITE}/") and "#scene=" in question.link
        for html in (question.html, question.solution):
            assert "$" not in html.replace("$$", "") and html.count(r"\(") == html.count(r"\)")
            # Even the oldest of Canvas's cleaners keeps these.
            tags = {tag.name for tag in BeautifulSoup(html, "html.parser").find_all()}
            assert tags <= {"p", "a", "table", "tr", "th", "td"}


def test_canvas_gets_the_same_questions_in_groups_that_pick_one(files):
    groups = assessment_of(unzipped(files["qti"])).findall("section/section", QTI)
    picks = [group.findtext("selection_ordering/selection/selection_number", None, QTI) for group in groups]
    assert picks == ["1"] * len(TASKS)
    items = [item for group in groups for item in group.findall("item", QTI)]
    assert len({item.get("ident") for item in items}) == len(items)
    for item, question in zip(items, read_moodle(files["moodle"].content), strict=True):
        assert [text.text for text in item.iterfind(".//mattext", QTI)] == [question.html, question.solution]
        # Canvas would give full marks for any second number.
        [exact], [low], [high] = (item.findall(f".//var{test}", QTI) for test in ("equal", "gte", "lte"))
        offsets = [float(each.text) - question.key for each in (low, exact, high)]
        assert offsets == pytest.approx([-question.tolerance, 0, question.tolerance])


def test_the_canvas_quiz_is_graded_and_its_manifest_lists_every_file(files):
    package = unzipped(files["qti"])
    listed = ElementTree.fromstring(package["imsmanifest.xml"]).findall(".//{*}file")
    assert {each.get("href") for each in listed} == set(package) - {"imsmanifest.xml"}
    settings = ElementTree.fromstring(package[f"{assessment_of(package).get('ident')}/assessment_meta.xml"])
    found = [settings.findtext(f"{{*}}{name}") for name in ("quiz_type", "points_possible", "available")]
    assert found == ["assignment", str(len(TASKS)), "false"]


def test_a_second_bank_does_not_replace_the_first_in_canvas(files, post):
    def idents(reply):
        quiz = assessment_of(unzipped(reply))
        parts = [quiz, *quiz.findall("section/section", QTI), *quiz.findall(".//item", QTI)]
        return {part.get("ident") for part in parts}

    assert not idents(files["qti"]) & idents(post("homework", format="qti", variants=3))


def test_the_csv_has_the_same_keys_and_every_number_of_the_question(files):
    for row, question in zip(csv_rows(files["csv"]), read_moodle(files["moodle"].content), strict=True):
        assert (float(row["key"]), float(row["tolerance"])) == (question.key, question.tolerance)
        assert row["link"] == question.link
        text = BeautifulSoup(question.html, "html.parser").get_text(" ")
        assert re.findall(NUMBER, row["question"]) == re.findall(NUMBER, text)


def test_no_cell_can_run_as_a_formula(files):
    for cell in (cell for row in csv_rows(files["csv"]) for cell in row.values()):
        assert re.fullmatch(rf"{NUMBER}|[A-Za-z].*", cell)
    # Where the list separator is a semicolon or a tab, a spreadsheet splits the lines there instead.
    assert not re.search(r'[;\t\n][\s"]*[-=+@]', files["csv"].text)


def test_the_teacher_is_told_the_seed_and_the_file_does_not_hold_it(files):
    for name, reply in files.items():
        assert reply.headers["homework-seed"] == SEED
        assert f'"homework-{SEED}.{FORMATS[name].extension}"' in reply.headers["content-disposition"]
        assert SEED not in str(unzipped(reply) if name == "qti" else reply.text)
    for question in read_moodle(files["moodle"].content):
        assert SEED not in from_fragment(question.link.split("#")[1]).model_dump_json()


@pytest.mark.parametrize("name", FORMATS)
def test_a_seed_gives_the_same_bytes_again(files, post, name):
    assert post("homework", format=name, variants=3, seed=SEED, site=SITE).content == files[name].content


def test_a_random_seed_is_long_and_remakes_its_bank_whatever_else_is_chosen(post):
    first = post("homework", format="csv", variants=2, tasks=["ridge-slope"])
    seed = first.headers["homework-seed"]
    assert re.fullmatch("[0-9a-f]{24}", seed)
    larger = csv_rows(post("homework", format="csv", variants=4, seed=seed))
    assert [row for row in larger if row["task"] == "ridge-slope"][:2] == csv_rows(first)


def test_a_whole_number_is_a_seed_too(post):
    as_number, as_text = (post("homework", variants=1, seed=seed) for seed in (0, "0"))
    assert (as_number.headers["homework-seed"], as_number.content) == ("0", as_text.content)


@pytest.mark.anyio
async def test_equal_requests_at_the_same_moment_get_different_banks(server):
    async with httpx.AsyncClient(timeout=120) as client:
        replies = await asyncio.gather(
            *(client.post(f"{server.url}/api/v1/homework", json={"variants": 2}) for _ in range(3))
        )
    assert len({reply.content for reply in replies}) == 3


def test_links_start_with_the_servers_address_by_default(server, post):
    [question] = read_moodle(post("homework", variants=1, tasks=["ridge-slope"]).content)
    assert question.link.startswith(f"{server.url}/#scene=")


@pytest.mark.parametrize(
    "body",
    [
        {"format": "marker"},
        {"variants": 0},
        {"variants": MAX_VARIANTS + 1},
        {"tasks": []},
        {"tasks": ["marker"]},
        {"seed": "marker\n"},
        {"seed": ""},
        {"seed": -1},
        {"seed": 1.5},
        {"site": "javascript:marker"},
        {"site": "https://example.edu/;=marker"},
        {"site": 'https://example.edu/"marker'},
        {"site": "https://example.edu/#marker"},
    ],
)
def test_bad_input_is_refused_by_name(post, body):
    reply = post("homework", **body)
    assert reply.status_code == 422
    assert reply.json()["detail"][0]["msg"].startswith(next(iter(body)))
    assert "marker" not in reply.text


def test_every_task_has_200_different_variants(post):
    reply = post("homework", format="csv", variants=200, seed=SEED)
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    assert len({row["question"] for row in rows}) == len(rows) == 200 * len(TASKS)


def test_practice_gives_the_key_only_in_the_solution(post):
    asked, variant = {"task": "three-point-nll", "variant": 5}, for_practice(TASKS["three-point-nll"], 5)
    question = post("practice/question", **asked)
    wrong = post("practice/answer", **asked, answer=f"{variant.slips[0].value:.2f}".replace(".", ","))
    assert wrong.json()["state"] == "slip"
    assert number(wrong.json()["read_as"]) == round(variant.slips[0].value, 2)
    assert variant.answer not in question.text + wrong.text
    assert variant.answer in post("practice/solution", **asked).json()["html"]
    assert post("practice/answer", **asked, answer=f"{variant.key:.2f}").json()["state"] == "right"


def test_an_unreadable_answer_is_refused_without_an_echo(post):
    reply = post("practice/answer", task="ridge-slope", variant=1, answer="<b>marker")
    assert (reply.status_code, "marker" in reply.text) == (422, False)
    assert "type it like 1.25" in reply.json()["cause"]


@pytest.mark.anyio
@pytest.mark.parametrize("path", ["/teach/homework", "/practice", "/practice?task=ridge-slope&variant=1"])
async def test_no_page_arrives_with_a_question_or_a_key(client, path):
    page = BeautifulSoup((await client.get(path)).text, "html.parser")
    assert {part.get_text() for part in page.select(".task-text")} == {""}
    assert not re.search(r"\d\.\d", page.main.get_text())
