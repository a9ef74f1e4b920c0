"""Sphinx's settings for the book."""

project = html_title = "bayeslab"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
# The exercise notebooks lie beside the chapters, to be downloaded and not to be shown.
include_patterns = ["*.md", "*/index.ipynb"]

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["attrs_block", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["book.css"]
html_copy_source = html_show_copyright = html_use_index = False
# Excerpts would give folded answers away, and a page opened from file:// cannot fetch them.
html_show_search_summary = False
