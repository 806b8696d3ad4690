"""The manual's links lead somewhere, and so do the code's references to the manual."""

import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.shared import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
CODE = ("abbacus", "annotator", "benchmarks", "corpora", "scoring", "templates")


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """The headings' anchors, as GitHub makes them."""
    found = tokens(page)
    headings = [found[i + 1].content for i, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each link or picture within the repository, as its file and its anchor."""
    for token in tokens(page):
        for child in token.children or []:
            address = child.attrs.get("href") or child.attrs.get("src")
            if address and "://" not in address:
                name, _, anchor = unquote(address).partition("#")
                yield (page.parent / name).resolve() if name else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in set(links(page))
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(ROOT.glob("docs/*.md")) - {file for file, _ in links(ROOT / "README.md")} == set()
    assert set(ROOT.glob("docs/images/*.png")) - {file for page in PAGES for file, _ in links(page)} == set()


def test_the_code_names_only_pages_that_exist():
    files = [file for folder in CODE for kind in ("py", "html") for file in (ROOT / folder).rglob(f"*.{kind}")]
    named = {name for file in files for name in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
