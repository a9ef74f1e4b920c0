"""The marking page, used as a marker uses it, in a real browser with no network."""

from urllib.parse import urlsplit

import psutil
import pytest

from tests.courses import bayeslab, copy_of, feedback, grades, hand_in, table
from tests.marking import WRITTEN, graded_class, submission

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.xdist_group("marking")
KEY = ("ps1", "why")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("marking") / "course")


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path / "course")


def begin(page, url):
    page.goto(url)
    expect(page.get_by_role("button", name="Why?")).to_be_visible()
    page.keyboard.press("Enter")
    return whose(page)


def whose(page):
    text = page.locator("#answer .prose").first.inner_text().strip()
    return next(student for student, written in WRITTEN.items() if written == text)


def saved(page):
    expect(page.locator("#status")).to_have_text("✓ Saved")


def scores(course):
    return {student: grades(course)[student].cells[KEY] for student in WRITTEN}


def test_a_question_is_marked_from_the_keyboard_and_follows_its_rubric(course, page, serve):
    with serve("mark", "--marker", "ann", cwd=course) as url:
        loads = []
        page.on("load", lambda _: loads.append(1))
        first = begin(page, url)
        expect(page.locator("#card")).not_to_contain_text(first)
        own = "The square of 3 is " + ("9" if first == "s3" else "6")
        for shown in (own, "Explain why", "Because like signs", "names the rule of signs"):
            expect(page.get_by_text(shown)).to_be_in_viewport()
        page.keyboard.type("12\n")
        passed_over = whose(page)
        page.keyboard.type("\n")
        zero = whose(page)
        page.keyboard.type("0\n")
        assert whose(page) == passed_over
        saved(page)
        assert scores(course) == {first: 3, passed_over: None, zero: 0}

        page.keyboard.type("2")
        page.get_by_role("button", name="Edit").last.click()
        page.get_by_label("The item's points").fill("0.5")
        page.keyboard.press("Enter")
        expect(page.locator("#score")).to_contain_text("0.5 / 3")
        page.keyboard.type("aVague\n-0.25\n3")
        saved(page)
        assert scores(course) == {first: 2.5, passed_over: 0.25, zero: 0}
        page.keyboard.type("uuu")
        saved(page)
        assert scores(course) == {first: 3, passed_over: 1, zero: 0}
        assert loads == [1]

    assert "names the rule of signs" in feedback(course, first)
    assert "names the rule of signs" not in feedback(course, passed_over)
    assert table(course)[first]["status"] == "graded"
    history = bayeslab("history", cwd=course)
    assert "ann" in history and len(history.splitlines()) < 6


def test_typing_outlasts_a_reload_and_a_killed_server(course, page, serve):
    with serve("mark", cwd=course) as url:
        student = begin(page, url)
        page.keyboard.type("p1,5")
        page.keyboard.press("Escape")
        for wrong in ("31", "-1", "1e0", "two"):
            page.keyboard.type(f"p{wrong}\n")
            expect(page.get_by_text("A mark is a number from 0 to 3.")).to_be_visible()
            expect(page.locator("#score")).to_contain_text("1.5 / 3")
            page.keyboard.press("Escape")
        page.keyboard.type("cName the")
        page.reload()
        expect(page.get_by_label("Comment")).to_have_value("Name the")
        assert whose(page) == student
        saved(page)
        port = urlsplit(url).port
        (server,) = [p for p in psutil.Process().children() if p.cmdline()[-1:] == [str(port)]]
        server.kill()
        page.keyboard.press("c")
        page.keyboard.press("End")
        page.keyboard.type(" rule.")
        expect(page.get_by_text("Your marks are kept in this browser")).to_be_visible()
    context = page.context
    page.close()

    with serve("mark", cwd=course, port=port) as url:
        page = context.new_page()
        other = begin(page, url)
        page.keyboard.type("1crule")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Comment")).to_have_value("Name the rule.")
        saved(page)
    assert scores(course)[student] == 1.5
    assert all("Name the rule." in feedback(course, each) for each in (student, other))


def test_two_tabs_see_each_other_and_overwrite_nothing(course, page, serve):
    with serve("mark", cwd=course) as url:
        student, other = begin(page, url), page.context.new_page()
        assert begin(other, url) == student
        page.keyboard.type("2")
        expect(other.locator("#score")).to_contain_text("1 / 3")

        other.route("**/sync*", lambda route: route.abort())
        expect(other.locator("#trouble")).to_be_visible()
        page.keyboard.type("1")
        saved(page)
        other.keyboard.type("0")
        other.unroute("**/sync*")
        expect(other.get_by_text("Two markers disagree")).to_be_visible()
        assert (scores(course)[student], grades(course)[student].status) == (3, "needs_review")
        other.get_by_role("button", name="Use ").click()
        expect(page.locator("#score")).to_contain_text("0 / 3")
    assert (scores(course)[student], table(course)[student]["status"]) == (0, "graded")


def test_a_resubmission_after_marking_shows_both_answers(course, page, serve):
    with serve("mark", cwd=course) as url:
        student = begin(page, url)
        page.keyboard.type("1cGood.\n")
        saved(page)
        hand_in(course, student, submission(why="I have changed my mind."))
        bayeslab("grade", "ps1", cwd=course)
        expect(page.get_by_text("The answer has changed since it was marked")).to_be_visible()
        expect(page.locator("#answer")).to_contain_text("I have changed my mind.")
        expect(page.locator("#answer")).to_contain_text(WRITTEN[student])
        for key, status in [("k", "graded"), ("u", "needs_review"), ("k", "graded")]:
            page.keyboard.press(key)
            saved(page)
            assert grades(course)[student].status == status
    assert scores(course)[student] == 2 and "Good." in feedback(course, student)


def test_wrong_code_is_marked_as_a_group_and_held_work_by_hand(course, page, serve):
    with serve("mark", cwd=course) as url:
        page.goto(url)
        page.get_by_role("button", name="2 answers in 1 group").click()
        page.keyboard.type("0.5\nRight for x = 2\n")
        page.get_by_role("button", name="Held").click()
        expect(page.get_by_text("truncated or damaged").first).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="ps1.ipynb").click()
        assert download.value.path().read_text() == '{"cells": ['
        page.get_by_role("button", name="Mark it by hand").click()
        page.keyboard.type("2\n3\n")
        saved(page)
        assert grades(course)["s5"].status == "needs_review"
        page.keyboard.type("0\nf\n")
        saved(page)
    rows = table(course)
    assert (rows["s5"]["status"], rows["s5"]["score"]) == ("graded", "8")
    for student in ("s1", "s2"):
        assert "square was changed by hand from 0 to 0.5: Right for x = 2." in rows[student]["note"]
        assert "0 to 0.5: Right for x = 2" in feedback(course, student)
        assert "What the automatic check said" in feedback(course, student)


def test_a_group_shows_how_it_stands_and_its_boxes_stay_put(course, page, serve):
    with serve("mark", cwd=course) as url:
        page.goto(url)
        page.get_by_role("button", name="2 answers in 1 group, none marked").click()
        expect(page.locator("#bar")).to_have_js_property("value", 0)
        expect(page.locator("#following")).to_be_hidden()
        comment, reason = page.get_by_label("Comment"), page.get_by_label("Reason")
        expect(reason).to_be_disabled()
        box = comment.bounding_box()
        page.keyboard.type("p0.5")
        page.mouse.click(box["x"] + 100, box["y"] + 10)
        page.keyboard.type("Multiply x by itself.")
        expect(comment).to_have_value("Multiply x by itself.")
        expect(reason).to_have_value("")
        expect(reason).to_be_enabled()
        assert comment.bounding_box() == box
        expect(page.locator("#score")).to_have_text("0.5 / 2 (automatic was 0)")
        expect(page.locator("#bar")).to_have_js_property("value", 1)
        page.get_by_role("button", name="All questions").click()
        expect(page.get_by_role("button", name="✓ 2 answers in 1 group, marked")).to_be_visible()
        page.locator("#search").fill("s1")
        page.keyboard.press("Enter")
        expect(page.locator("#whose")).to_contain_text("Answer ")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#next")).to_contain_text("Next answer")


def test_the_task_is_shown_without_the_line_about_reveal(course, page, serve):
    with serve("mark", cwd=course) as url:
        student = begin(page, url)
        shown = page.locator("#card").inner_text()
    for text in (shown, feedback(course, student)):
        assert "Explain why" in text and "this question is called" not in text


def test_two_assistants_files_merge_and_their_conflict_is_shown(course, page, serve, tmp_path):
    returned = []
    for name, keys in [("ann", "1\n1\n1\n"), ("ben", "1\n2\n1c</script>\n\n")]:
        bayeslab("mark", "ps1", "--split", name, cwd=course)
        sent = course / "assistants" / f"ps1-{name}.html"
        assert '"s1"' not in sent.read_text()
        first = begin(page, sent.as_uri())
        page.keyboard.type(keys[:2])
        page.reload()
        disputed = whose(page)
        page.keyboard.type(keys[2:])
        with page.expect_download() as download:
            page.get_by_role("button", name="Save my marks").last.click()
        returned.append(tmp_path / download.value.suggested_filename)
        download.value.save_as(returned[-1])
    page.evaluate("localStorage.clear()")
    page.goto(returned[-1].as_uri())
    expect(page.get_by_text("✓ all 3 marked")).to_be_visible()

    assert "holds no marks" in bayeslab("mark", "--merge", sent, cwd=course, ok=False)
    said = bayeslab("mark", "--merge", *returned, returned[0], cwd=course)
    assert "ann marked 3" in said and "1 more await you" in said and "nothing new from ann" in said
    assert grades(course)[first].marks[KEY].step.by == "ann"
    assert (scores(course)[disputed], table(course)[disputed]["status"]) == (2, "needs_review")
    with serve("mark", cwd=course) as url:
        page.goto(url)
        page.get_by_role("button", name="Two markers disagree").click()
        expect(page.locator("#score")).to_contain_text("by ann")
        expect(page.get_by_text("ben gave 1")).to_be_visible()
        page.get_by_role("button", name="Use ben’s").click()
        saved(page)
    assert (scores(course)[disputed], table(course)[disputed]["status"]) == (1, "graded")
