"""Timings beside stock nbgrader and scikit-learn. Run them on a quiet machine."""
