"""Runs as each kernel starts, so that even a cell run before the lesson's first gets guidance."""

if "get_ipython" in globals():  # A plain `python` in JupyterLab's terminal runs this file too.
    __import__("importlib").import_module("course.guide.hooks").install()
