"""Settings for nbgrader and bayeslab."""

c = get_config()  # noqa: F821

# nbgrader copies everything else in a lesson's folder to the students. Keep these out.
c.CourseDirectory.ignore = [
    "checks.py",
    "*.md",
    # Copies that editors and version control leave behind.
    "checks*.py*",
    "*.md.*",
    "*~",
    "#*#",
    "*.orig",
    "*.bak",
    "right_answers",
    ".progress",
    "course",  # A copy that a student hands in must not replace the installed one.
    ".ipynb_checkpoints",
    "*.pyc",
    "__pycache__",
    "feedback",
]

# Seconds that one cell may take. `bayeslab grade` counts CPU time.
c.Execute.timeout = 30
