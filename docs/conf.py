"""The manual's site, for Sphinx: `python dev.py docs`.

Its source folder is the whole repository, so one relative link works both on the site and on GitHub.
"""

import shutil
import sys
from importlib.metadata import version as installed_version
from pathlib import Path

from sphinx.application import Sphinx

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent))

project = html_title = "var-widget"
release = installed_version("var-widget")

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_argparse_cli",
    "sphinx_copybutton",
    "docs.case_studies",
]
root_doc = "README"
source_suffix = {".md": "markdown", ".ipynb": "markdown", ".rst": "restructuredtext"}
include_patterns = ["*.md", "docs/**", "notebooks/*.ipynb"]
exclude_patterns = [".*", "node_modules", "site"]  # only to spare the search for pages
myst_heading_anchors = 3
smartquotes = False  # a quoted word in a docstring is a Python string
suppress_warnings = ["misc.highlighting_failure"]  # Pygments takes TypeScript's generics for tags

default_role = "literal"  # docstrings put code between single backticks
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give each type in words
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = napoleon_use_rtype = False  # so that parameters can share one description
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_theme_options = {
    "light_css_variables": {"color-brand-primary": "#1d4ed8", "color-brand-content": "#1d4ed8"},
    "dark_css_variables": {"color-brand-primary": "#8ab4ff", "color-brand-content": "#8ab4ff"},
}
copybutton_exclude = ".linenos, .gp, .go"  # leave out the prompts and the output of an example


def add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """Keep the sidebar's directives out of the README, where GitHub would show them as code."""
    if name == root_doc:
        app.env.note_dependency(DOCS / "contents.txt")
        source[0] += "\n" + (DOCS / "contents.txt").read_text(encoding="utf-8")


def use_real_dashes(app: Sphinx, kind: str, name: str, _: object, options: object, lines: list[str]) -> None:
    """Napoleon leaves its double hyphens for smart quotes to turn into dashes."""
    lines[:] = [line.replace(" -- ", " – ") for line in lines]


def add_index_page(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_contents)
    app.connect("autodoc-process-docstring", use_real_dashes, priority=600)
    app.connect("build-finished", add_index_page)
