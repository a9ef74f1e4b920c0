"""Sphinx's settings for the book."""

project = html_title = "bayeslab"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
# The lessons' other files lie beside the chapters, and are not to be shown.
include_patterns = ["*.md", "*/index.ipynb"]

nb_execution_mode = "off"
myst_enable_extensions = ["attrs_block", "deflist", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
# A lesson may go from its title straight to an exercise, two levels down.
suppress_warnings = ["myst.header"]

html_theme = "furo"
templates_path = ["layout"]
html_static_path = ["static"]
html_css_files = ["book.css"]
html_js_files = [
    (name, {"defer": "defer"})
    for name in ("page.js", "download.js", "figures.js", "calculator.js", "answers.js")
]
html_copy_source = html_show_copyright = html_use_index = False
