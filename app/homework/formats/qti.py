"""A QTI 1.2 package as Canvas reads it: one quiz, with a group for each task that picks one question."""

import hashlib
import io
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from whysquared.homework.bank import TITLE, Group, Question
from whysquared.homework.formats.elements import document, node
from whysquared.homework.markup import for_platform
from whysquared.homework.task import Task
from whysquared.homework.variants import fingerprint

QUIZ_TITLE = f"{TITLE} homework"
RESPONSE = "response1"
SOLUTION = "general_fb"
"""Canvas shows feedback after any answer if its name has "general" in it."""


def _ident(kind: str, questions: list[Question]) -> str:
    """Canvas replaces whatever it has imported under the same name, so other questions need another name."""
    digest = hashlib.sha256(b"".join(fingerprint(question.variant) for question in questions))
    return f"{kind}_{digest.hexdigest()[:24]}"


def _material(html: str) -> Element:
    return node("material", node("mattext", html, texttype="text/html"))


def _metadata(**entries: str | float) -> Element:
    fields = (
        node("qtimetadatafield", node("fieldlabel", label), node("fieldentry", entry))
        for label, entry in entries.items()
    )
    return node("qtimetadata", *fields)


def _marking(variant: Task) -> Element:
    """The slips are left out, because Canvas gives full marks for every number that an item tests for."""

    def test(tag: str, offset: float) -> Element:
        return node(tag, f"{variant.key + offset:.4f}", respident=RESPONSE)

    within = node("and", test("vargte", -variant.tolerance), test("varlte", variant.tolerance))
    always = node(
        "respcondition",
        node("conditionvar", node("other")),
        node("displayfeedback", feedbacktype="Response", linkrefid=SOLUTION),
        **{"continue": "Yes"},
    )
    if_right = node(
        "respcondition",
        node("conditionvar", node("or", test("varequal", 0), within)),
        node("setvar", 100, action="Set", varname="SCORE"),
        **{"continue": "No"},
    )
    score = node("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    return node("resprocessing", node("outcomes", score), always, if_right)


def _item(question: Question) -> Element:
    box = node("render_fib", node("response_label", ident="answer1"), fibtype="Decimal")
    solution = _material(for_platform(question.variant.worked_solution()))
    return node(
        "item",
        node("itemmetadata", _metadata(question_type="numerical_question", points_possible=1)),
        node(
            "presentation",
            _material(question.html),
            node("response_str", box, ident=RESPONSE, rcardinality="Single"),
        ),
        _marking(question.variant),
        node("itemfeedback", node("flow_mat", solution), ident=SOLUTION),
        ident=_ident("item", [question]),
        title=question.name,
    )


def _section(group: Group) -> Element:
    pick_one = node("selection_number", 1), node("selection_extension", node("points_per_item", 1))
    return node(
        "section",
        node("selection_ordering", node("selection", *pick_one)),
        *map(_item, group.questions),
        ident=_ident("group", group.questions),
        title=group.title,
    )


def _assessment(ident: str, bank: list[Group]) -> Element:
    groups = node("section", *map(_section, bank), ident="root_section")
    assessment = node("assessment", _metadata(cc_maxattempts=1), groups, ident=ident, title=QUIZ_TITLE)
    return node("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")


def _settings(ident: str, points: int) -> Element:
    """These make the quiz graded, so that it reaches the gradebook, and keep it unpublished."""
    return node(
        "quiz",
        node("title", QUIZ_TITLE),
        node("quiz_type", "assignment"),
        node("points_possible", points),
        node("allowed_attempts", 1),
        node("scoring_policy", "keep_highest"),
        node("show_correct_answers", "true"),
        node("available", "false"),
        identifier=ident,
        xmlns="http://canvas.instructure.com/xsd/cccv1p0",
    )


def _manifest(ident: str, assessment: str, settings: str) -> Element:
    quiz = node(
        "resource",
        node("file", href=assessment),
        node("dependency", identifierref=f"{ident}_settings"),
        identifier=ident,
        type="imsqti_xmlv1p2",
    )
    about_quiz = node(
        "resource",
        node("file", href=settings),
        identifier=f"{ident}_settings",
        type="associatedcontent/imscc_xmlv1p1/learning-application-resource",
        href=settings,
    )
    return node(
        "manifest",
        node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3")),
        node("organizations"),
        node("resources", quiz, about_quiz),
        identifier=f"{ident}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def write(bank: list[Group]) -> bytes:
    ident = _ident("quiz", [question for group in bank for question in group.questions])
    assessment, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": _manifest(ident, assessment, settings),
        assessment: _assessment(ident, bank),
        settings: _settings(ident, len(bank)),
    }
    package = io.BytesIO()
    with ZipFile(package, "w") as archive:
        for name, root in files.items():
            # A bare ZipInfo has a fixed date, so the same seed gives the same bytes.
            archive.writestr(ZipInfo(name), document(root), ZIP_DEFLATED)
    return package.getvalue()
