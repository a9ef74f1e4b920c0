"""Two things that only JupyterLab's page can do. Other editors are left alone."""

import os

from IPython.display import display

from course.mode import is_rerun

# Run All leaves the view at the end, or where it was, however far off the cell that stopped it.
SHOW_CELL = """
const box = cell.getBoundingClientRect();
const view = cell.closest(".jp-Notebook").getBoundingClientRect();
if (box.bottom < view.top + 80 || box.top > view.bottom - 80) {
    // Cells change their heights as they come into view, so it takes more than one go.
    cell.focus({preventScroll: true});
    for (const wait of [0, 100, 300, 600]) {
        setTimeout(() => cell.scrollIntoView({block: "center"}), wait);
    }
}
"""
# It presses Ctrl+S, once this script has left the output, and only if this notebook is in front.
SAVE = """
const keys = {key: "s", keyCode: 83, bubbles: true, cancelable: true};
keys[/Mac/.test(navigator.platform) ? "metaKey" : "ctrlKey"] = true;
const save = (tries) => {
    if (output.isConnected && tries) return setTimeout(save, 50, tries - 1);
    const focus = document.activeElement;
    if (focus === document.body || cell.closest(".jp-NotebookPanel").contains(focus)) {
        cell.dispatchEvent(new KeyboardEvent("keydown", keys));
    }
};
save(30);
"""
IN_A_CELL = """
const output = typeof element === "undefined" ? null : element;
queueMicrotask(() => {{
    const cell = output?.closest(".jp-Cell");
    if (cell?.offsetParent) {{ {} }}
}});
"""


def show_this_cell() -> None:
    _run(SHOW_CELL)


def ask_to_save() -> bool:
    """Whether there may be a page to do it."""
    return _run(SAVE)


def _run(script: str) -> bool:
    if "JPY_SESSION_NAME" not in os.environ or is_rerun():
        return False
    shown = display({"application/javascript": IN_A_CELL.format(script)}, raw=True, display_id=True)
    # Left in the output, it would be saved, and run again whenever the notebook is opened.
    shown.update({}, raw=True)
    return True
