"""What a student has beside the notebooks: checks, hints, data, plots and widgets."""

from course.notebook import check, final_check, hint, progress, reveal, start

__all__ = ["check", "final_check", "hint", "progress", "reveal", "start"]
