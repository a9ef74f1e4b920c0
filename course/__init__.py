"""What a student has beside the notebooks: checks, hints, data, plots and widgets."""

from typing import TYPE_CHECKING

from course.lazy import lazy_names

if TYPE_CHECKING:
    from course.notebook import check, final_check, hint, progress, reveal, start

__all__ = ["check", "final_check", "hint", "progress", "reveal", "start"]
__getattr__, __dir__ = lazy_names(__name__, notebook=__all__)
