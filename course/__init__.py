"""What a student has beside the notebooks: checks, hints, data, plots and widgets."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from course.notebook import check, final_check, hint, progress, reveal, start

__all__ = ["check", "final_check", "hint", "progress", "reveal", "start"]


def __getattr__(name: str) -> Any:
    """The commands load on first use, so that the grader's judge starts without IPython."""
    if name not in __all__:
        raise AttributeError(f"module 'course' has no attribute {name!r}")
    from course import notebook

    return getattr(notebook, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
