"""Two things that only JupyterLab's page can do. Other editors are left alone."""

import os

from IPython.display import display

from course.mode import is_rerun

# JupyterLab gives a script its output as `element`, and puts that in place only afterwards.
IN_AN_OUTPUT = """
const output = typeof element === "undefined" ? null : element;
const when = (isReady, act, tries = 200) =>
    isReady() ? act() : tries && setTimeout(when, 50, isReady, act, tries - 1);
queueMicrotask(() => {{
    const area = output?.closest(".jp-OutputArea");
    if (area) {{ {} }}
}});
"""
# Run All leaves the view at the end, or where it was, however far off the cell that stopped it.
SHOW_CELL = """
let hasMovedOn = false;
for (const event of ["wheel", "keydown", "pointerdown"]) {
    addEventListener(event, () => (hasMovedOn = true), {once: true, capture: true});
}
// A cell far from the view is drawn only when the page has time.
when(() => area.closest(".jp-Cell")?.offsetParent, () => {
    const cell = area.closest(".jp-Cell");
    const box = cell.getBoundingClientRect();
    const view = cell.closest(".jp-Notebook").getBoundingClientRect();
    if (hasMovedOn || (box.bottom > view.top + 80 && box.top < view.bottom - 80)) return;
    cell.focus({preventScroll: true});
    // Cells change their heights as they come into view, so it takes more than one go.
    for (const wait of [0, 100, 300, 600]) {
        setTimeout(() => hasMovedOn || cell.scrollIntoView({block: "center"}), wait);
    }
});
"""
# It presses Ctrl+S, once this script has left the output, unless another tab is in front.
SAVE = """
const keys = {key: "s", keyCode: 83, bubbles: true, cancelable: true};
keys[/Mac/.test(navigator.platform) ? "metaKey" : "ctrlKey"] = true;
when(() => !area.contains(output), () => {
    const front = document.activeElement.closest(".jp-NotebookPanel");
    if (front && (front.contains(area) || !area.isConnected)) {
        front.dispatchEvent(new KeyboardEvent("keydown", keys));
    }
});
"""


def show_this_cell() -> None:
    _run(SHOW_CELL)


def ask_to_save() -> bool:
    """Whether there may be a page to do it."""
    return _run(SAVE)


def _run(script: str) -> bool:
    if "JPY_SESSION_NAME" not in os.environ or is_rerun():
        return False
    forms = {"application/javascript": IN_AN_OUTPUT.format(script)}
    shown = display(forms, raw=True, display_id=True)
    # Left in the output, it would be saved, and run again whenever the notebook is opened.
    shown.update({}, raw=True)
    return True
