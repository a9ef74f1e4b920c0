"""A learner's first quarter of an hour, in real JupyterLab."""

import re

import nbformat
import pytest

from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import filled, reference_answers, release
from autograder.model.course import BUNDLED, Course
from autograder.study.launch import set_up
from course.progress_file import Progress

expect = pytest.importorskip("playwright.sync_api").expect
SCROLL_ON = """view => {
    const before = view.scrollTop;
    view.scrollBy(0, 600);
    if (view.scrollTop === before) view.scrollTo(0, 0);
}"""


class Lab:
    """One notebook in its tab, worked with the mouse and the keyboard."""

    def __init__(self, page, name):
        self.page, self.name = page, name
        self.panel = page.get_by_role("tabpanel", name=name, include_hidden=True)

    def ready(self):
        """Until its kernel has answered, JupyterLab drops requests to run a cell."""
        expect(self.panel.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        expect(self.panel.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
            "data-status", "idle"
        )

    def cell(self, text):
        """JupyterLab draws only the cells near the window, so this scrolls until it is met."""
        cell = self.panel.locator(".jp-CodeCell").filter(
            has=self.page.locator(".cm-content", has_text=text)
        )
        window = self.panel.locator(".jp-WindowedPanel-outer")
        for _ in range(200):
            if cell.first.is_visible():
                break
            window.evaluate(SCROLL_ON)
            self.page.wait_for_timeout(150)
        return cell.first

    def edit(self, text, typed=None):
        self.cell(text).locator(".cm-content").click()
        expect(self.cell(text).locator(".cm-content")).to_be_focused()
        if typed:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(typed)

    def run(self, text, typed=None):
        """Run the cell that holds `text`, after typing over it if asked. Returns its output."""
        self.edit(text, typed)
        self.page.keyboard.press("Control+Enter")
        cell = self.cell(typed or text)
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
        return cell.locator(".jp-OutputArea")

    def run_new(self, typed):
        """Add a cell below the current one, and run it."""
        self.panel.locator("[data-command='notebook:insert-cell-below']").first.click()
        editor = self.panel.locator(".jp-Cell.jp-mod-active .cm-content")
        expect(editor).not_to_contain_text("(")
        editor.click()
        self.page.keyboard.insert_text(typed)
        return self.run(typed)

    def choose(self, menu, item):
        self.page.locator(".lm-MenuBar-item", has_text=menu).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def bring_forward(self):
        self.page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text=self.name).click()


def test_from_the_welcome_page_to_a_solved_exercise(page, serve, tmp_path):
    with serve("study", tmp_path / "study") as url:
        page.goto(url)
        welcome, lab = Lab(page, "Welcome.ipynb"), Lab(page, "01_fish.ipynb")
        row = welcome.panel.get_by_role("row").filter(has_text="Bayes' rule by hand")
        expect(row).to_contain_text("0 of 11 solved")
        welcome.ready()
        row.get_by_role("link").click()
        expect(lab.panel.get_by_text("A trawler").last).to_be_visible()
        lab.ready()
        lab.run('start("01_fish")')
        lab.run("catch = data.fish()")

        lab.run("YOUR CODE HERE", "hand_priors = [2, 3, 2]")
        expect(lab.run('check("hand_priors")')).to_contain_text("These are the numbers of fish.")
        expect(lab.run_new('hint("hand_priors")')).to_contain_text("Hint 1 of")
        lab.run("hand_priors = [2, 3, 2]", "hand_priors = [2 / 7, 3 / 7, 2 / 7]")
        expect(lab.run('check("hand_priors")')).to_contain_text("✓ hand_priors is right")
        expect(lab.run_new("progress()")).to_contain_text("1 of 11 solved")

        widget = lab.run("widgets.bell_curve")
        figure = widget.locator("img.widget-image")
        expect(figure).to_be_visible()
        pixels = "async image => [...new Uint8Array(await (await fetch(image.src)).arrayBuffer())]"
        address, before = figure.get_attribute("src"), figure.evaluate(pixels)
        widget.locator(".noUi-base").first.click(position={"x": 5, "y": 2})
        expect(figure).not_to_have_attribute("src", address)
        assert figure.evaluate(pixels) != before

        welcome.bring_forward()
        expect(row).to_contain_text("1 of 11 solved")
        row.get_by_role("link").click()
        expect(lab.panel).to_be_visible()

        # The page is also current when it is opened anew, with nothing run in it.
        expect(lab.run_new('reveal("hand_means")')).to_contain_text("use=True")
        page.goto(url + "&reset")
        expect(row).to_contain_text("1 of 11 solved, 1 revealed")

        # The server is the one that would fetch news, updates and extensions.
        settings = page.locator("#jupyter-config-data").evaluate("e => JSON.parse(e.textContent)")
        assert settings["news"] == {"disabled": True}
        assert not settings["extensionManager"]["can_install"]


def test_coming_back_to_a_lesson_and_handing_it_in(page, serve, tmp_path, capsys):
    fish = LessonSource(Course(BUNDLED), "01_fish")
    right = reference_answers(fish)
    wrong = {
        "hand_means_answer": "hand_means = [3, 2, 1]",
        "normal_pdf_answer": "normal_pdf = None",
    }
    notebook = filled(release(fish), right | wrong)
    notebook.cells = [c for c in notebook.cells if not re.match(r"widgets\.|plots\.", c.source)]
    set_up(tmp_path)
    Progress.open("01_fish", tmp_path / "01_fish").note_check("normal_pdf", "failed")
    nbformat.write(notebook, path := tmp_path / "01_fish" / "01_fish.ipynb")

    with serve("study", tmp_path) as url:
        page.goto(url)
        welcome, lab = Lab(page, "Welcome.ipynb"), Lab(page, "01_fish.ipynb")
        welcome.ready()
        welcome.panel.get_by_role("link").first.click()
        expect(lab.panel.get_by_text("A trawler").last).to_be_visible()
        lab.ready()

        # The run goes past the exercise that was skipped, and the view goes to where it stops.
        lab.choose("Kernel", "Restart Kernel and Run All Cells…")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(lab.panel.get_by_text("✗ normal_pdf is not right yet")).to_be_in_viewport()
        check = lab.cell('check("normal_pdf")')
        expect(check.get_by_text("Hint 2 of")).to_be_hidden()
        check.get_by_text("Hint 1 of").click()
        expect(check.get_by_text("Hint 2 of")).to_be_visible()

        # Nothing here saves the notebook but `final_check` itself.
        for cell, code in wrong.items():
            lab.edit(code, right[cell])
        lab.choose("Run", "Run All Cells")
        expect(lab.cell("final_check()")).to_contain_text("✓ Ready to hand in.")
        lab.edit("def log_joint", "log_joint = None")
        expect(lab.run("final_check()")).to_contain_text("✗ log_joint")

    assert "application/javascript" not in path.read_text(encoding="utf-8")
    assert "eavesdrop" not in capsys.readouterr().out  # That is the server's log.
