"""A teacher's own questions, and the figures that come with questions, in real browsers."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import follow_me, join, key_of, on_step, site, start, vote
from tests.browser.driving import (
    PROJECTOR,
    another_tab,
    drag,
    go_to,
    overflow,
    paste_table,
    press,
    reload,
    serious_violations,
    shows,
    visit,
)

TEXT = r"Is $\sigma^2$ {{7*7}}? <script>alert(1)</script> $5 and $10"
SHOWN = "{{7*7}}? <script>alert(1)</script> $5 and $10"
# A lecture's page does this when it reaches a question.
OFFER = """async ([question, root]) => {
    const { offer } = await import(`${root}classroom/offer.js`);
    window.item = new AbortController();
    const nextAction = offer(question, null, item.signal);
    window.advance = () => {
        const action = nextAction();
        action?.run();
        return Boolean(action);
    };
}"""
CHOICE = {"kind": "choice", "text": "Which one?", "options": ["This", "That"], "right": 1}


@pytest.fixture
def teacher(person, server):
    page = person(PROJECTOR)
    page.link = start(page, site(server))
    return page


def scripts(page):
    return (
        page.locator("script[type=module]").first.evaluate("(script) => script.src").removesuffix("main.js")
    )


def write(teacher, text, *options, right=None):
    press(teacher, "Your own question")
    teacher.get_by_label("Question", exact=True).fill(text)
    if not options:
        teacher.get_by_label("Type a number").check()
        teacher.get_by_label("Correct value").fill(right or "")
    for letter, option in zip("ABCDEF", options, strict=False):
        if letter > "B":
            press(teacher, "Add an option")
        teacher.get_by_label(f"Option {letter}", exact=True).fill(option)
    if options and right:
        teacher.get_by_label(f"{right} is correct").check()


def ask(teacher):
    teacher.get_by_role("dialog").get_by_role("button", name="Ask the class").click()


def send(student, typed, read):
    student.get_by_label("Your answer").fill(typed)
    student.keyboard.press("Enter")
    shows(student, f"Your answer was received: {read}.")


def test_a_question_over_the_explorer_reaches_the_phones_with_its_figure(teacher, person):
    students = [join(person(), teacher.link) for _ in range(2)]
    go_to(teacher, "Explorer")
    follow_me(teacher)
    shows(students[0], "Following")
    write(teacher, TEXT, "Yes", "", r"$r_i$", right="C")
    expect(teacher.locator(".question-form math")).to_have_count(2)
    assert not serious_violations(teacher)
    teacher.keyboard.press("Escape")
    reload(teacher)
    press(teacher, "Your own question")
    expect(teacher.get_by_label("Question", exact=True)).to_have_value(TEXT)
    teacher.get_by_role("dialog").get_by_role("button", name="Ask the class").dblclick()

    for student, option in zip(students, [0, 1], strict=True):
        expect(student.locator(".question-figure [data-testid=data-chart]")).to_be_visible()
        shows(student, SHOWN)
        vote(student, option)
    shows(teacher, "2 answered")
    press(teacher, "Show answers")
    for page in (teacher, students[0]):
        expect(page.locator(".share")).to_have_text(["50% (1)", "50% (1)"])
        expect(page.locator(".option").last).to_have_attribute("data-right", "")
        assert not serious_violations(page)
    assert overflow(teacher) == [0, 0] and overflow(students[0])[0] == 0
    press(teacher, "Done")
    shows(students[0], "Following")
    expect(teacher.locator(".question-panel")).to_be_hidden()

    teacher.get_by_role("link", name="Class screen").click()
    expect(teacher.locator("optgroup[label='Your own questions'] option")).to_have_text(
        [f"(Answered) Is σ² {SHOWN}"]
    )
    press(teacher, "Your own question")
    expect(teacher.get_by_label("Question", exact=True)).to_have_value("")


def test_numbers_are_typed_and_shown_before_and_after(teacher, person, server):
    students = [join(person(), teacher.link) for _ in range(3)]
    visit(teacher, f"{site(server)}/lessons/by-eye?projector")
    follow_me(teacher)
    write(teacher, "Estimate the slope.", right="0,75")
    ask(teacher)
    for student, typed, read in zip(students, ["0,5", "−2", "1e99"], ["0.5", "−2", "1e+99"], strict=True):
        send(student, typed, read)
    assert not serious_violations(students[0])
    press(teacher, "Stop voting")
    expect(students[0].get_by_label("Your answer")).to_be_hidden()
    press(teacher, "Ask again")
    expect(students[0].get_by_label("Your answer")).to_have_value("")
    students[0].get_by_label("Your answer").fill("1/4")
    students[0].get_by_label("Change the sign").click()
    press(students[0], "Send")
    shows(students[0], "received: −0.25.")
    press(teacher, "Show answers")
    for chart, words in {
        "before": ["3 answers", "Median: 0.5", "You: 0.5"],
        "answers": ["You: −0.25"],
    }.items():
        for word in ["Correct: 0.75", *words]:
            expect(students[0].locator(f".dots .chart >> nth={int(chart != 'before')}")).to_contain_text(word)
    shows(teacher, "1 answer is too far away")
    assert overflow(teacher) == [0, 0] and not serious_violations(teacher)
    teacher.keyboard.press("PageDown")
    expect(teacher.locator(".question-panel")).to_be_hidden()
    on_step(students[0], teacher.locator(".step:not([hidden])").get_attribute("data-step"))


def test_numbers_are_read_as_people_type_them(page, server):
    visit(page, f"{server.url}/class")
    numbers = {
        "2": 2, " +2. ": 2, "0,25": 0.25, ",5": 0.5, "0,125": 0.125, "−1,5": -1.5, "– 3": -3, "1.414": 1.414,
        "1 200": 1200, "1\u202f200,5": 1200.5, "1,200.5": 1200.5, "1.200,5": 1200.5, "1,000,000": 1e6,
        "1'000": 1000, "3E-4": 3e-4, "2×10^3": 2000, "4.1×10⁻⁸": 4.1e-8, "10^3": 1000, "-10²": -100,
        "1/4": 0.25, "-1 / 8": -0.125, "½": 0.5, "１２": 12, "٣٫٥": 3.5, "0": 0,
    }  # fmt: skip
    refused = [
        "",
        "-",
        "abc",
        "1,200",
        "1 2",
        "1 1/2",
        "1½",
        "2²",
        "1/0",
        "1/2/3",
        "0x10",
        "1e999",
        "5 m",
        "1,2,3",
    ]
    read = page.evaluate(
        "async ([root, texts]) => texts.map((await import(`${root}classroom/typed-number.js`)).readNumber)",
        [scripts(page), [*numbers, *refused]],
    )
    found = dict(zip([*numbers, *refused], read, strict=True))
    assert {text: value for text, value in found.items() if not isinstance(value, str)} == numbers
    assert "1.200 or 1200" in found["1,200"]


def test_a_table_goes_with_a_question_only_by_agreement(teacher, person):
    student, sent = join(person(), teacher.link), []
    teacher.on("request", lambda request: "/rooms/" in request.url and sent.append(request.post_data or ""))
    go_to(teacher, "Lab")
    paste_table(teacher, "hours,secret,mark\n1,7001,50\n2,7002,61\n4,7003,75\n")
    shows(teacher, "3 rows fitted")
    write(teacher, "First?")
    ask(teacher)
    shows(teacher, "Show your table to the class?")
    teacher.keyboard.press("Escape")
    ask(teacher)
    press(teacher, "Keep it private")
    shows(student, "First?")
    assert "hours" not in "".join(sent) and "".join(sent).count("First?") == 1
    write(teacher, "Second?")
    ask(teacher)
    press(teacher, "Show it to the class")
    expect(student.locator(".question-figure")).to_contain_text("hours")
    assert "7001" not in "".join(sent) and overflow(teacher)[0] == 0


def test_the_class_screen_shows_p_and_q_and_an_own_question_can_keep_them(teacher, person):
    student = join(person(), teacher.link)
    teacher.get_by_label("Another question").select_option("one-bad-point.tilt")
    press(teacher, "Ask")
    for page in (teacher, student):
        expect(page.locator(".question-figure")).to_contain_text("Two positions")
    vote(student, 0)
    assert overflow(teacher) == [0, 0] and not serious_violations(student)
    write(teacher, "How far is P from the line?")
    ask(teacher)
    send(student, "8", "8")
    expect(student.locator(".question-figure")).to_contain_text("Two positions")
    press(teacher, "QR code")
    expect(teacher.get_by_role("dialog").get_by_alt_text("QR code for joining")).to_be_visible()


def test_a_student_sees_their_line_before_and_after(teacher, person):
    student = join(person(), teacher.link)
    for button in ("Ask again", None):
        shows(student, "Nobody can see who drew")
        drag(student, student.locator(".handle").first, 0, 30)
        press(student, "Send my line")
        shows(student, "Your answer was received")
        press(teacher, "Show answers")
        if button:
            press(teacher, button)
    expect(student.locator(".eye-figure .chart")).to_have_count(2)
    for chart in student.locator(".eye-figure .chart").all():
        expect(chart).to_contain_text("Your line")


def test_a_rehearsal_is_removed_from_this_browser_or_from_a_phone(teacher, person, server):
    expect(teacher.get_by_role("button", name="Remove my rehearsal")).to_be_hidden()
    rehearsal, phone, real = (
        another_tab(teacher, teacher.link),
        *(join(person(), teacher.link) for _ in range(2)),
    )
    for student in (rehearsal, phone, real):
        press(student, "Send my line")
        shows(student, "Your answer was received")
    shows(teacher, "3 answered")
    teacher.once("dialog", lambda dialog: dialog.accept())
    press(teacher, "Remove my rehearsal")
    shows(rehearsal, "Join a class")
    press(phone, "Leave")
    press(phone, "Remove me and my answers")
    shows(phone, "have been removed")
    shows(teacher, "1 answered")
    shows(teacher, "1 joined")
    code = teacher.link[-6:]
    key = {"Authorization": f"Bearer {key_of(teacher, code)}"}
    assert (
        len(httpx.get(f"{server.url}/api/v1/rooms/{code}/answers/eye-fit", headers=key).json()["answers"])
        == 1
    )


def test_an_offered_question_is_asked_and_revealed_by_the_clicker(teacher, person):
    student = join(person(), teacher.link)
    go_to(teacher, "Explorer")
    follow_me(teacher)
    teacher.evaluate(OFFER, [CHOICE, scripts(teacher)])
    assert teacher.evaluate("[advance(), advance()]") == [True, True]
    vote(student, 1)
    shows(teacher, "1 answered")
    assert teacher.evaluate("advance()")
    expect(teacher.locator(".share")).to_have_text(["0% (0)", "100% (1)"])
    assert not teacher.evaluate("advance()")
    teacher.evaluate("item.abort()")
    shows(student, "Following")
    teacher.evaluate(OFFER, [CHOICE, scripts(teacher)])
    press(teacher, "Back to this question’s answers")
    shows(teacher, "1 answered")


def test_without_a_class_it_is_a_show_of_hands(page, server):
    visit(page, f"{server.url}/lessons/by-eye?projector")
    page.evaluate(OFFER, [CHOICE, scripts(page)])
    expect(page.locator(".question-panel .option")).to_have_text(["This", "That"])
    assert page.evaluate("[advance(), advance()]") == [True, False]
    expect(page.locator(".question-panel .option")).to_have_text(["This", "That Correct"])
    assert overflow(page) == [0, 0] and not serious_violations(page)
    page.evaluate("item.abort()")
    expect(page.locator(".step").first).to_be_visible()


def test_right_to_left_text_reads_from_the_right_around_a_formula(teacher, person):
    student = join(person(), teacher.link)
    write(teacher, r"מהו $\sigma$ כאן?", "כן", "לא")
    ask(teacher)
    for page in (teacher, student):
        expect(page.locator("#vote-text math")).to_be_visible()
        first, formula, mark = page.locator("#vote-text").evaluate("""(text) => {
            const range = new Range();
            range.selectNode(text.firstChild);
            const first = range.getBoundingClientRect().x;
            range.selectNodeContents(text.lastChild);
            range.setStart(text.lastChild, text.lastChild.length - 1);
            return [first, ...[text.querySelector("math"), range].map((at) => at.getBoundingClientRect().x)];
        }""")
        assert first > formula > mark
