"""A campaign's guidelines: the shipped texts, and Markdown as safe HTML."""

from functools import lru_cache
from pathlib import Path

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

_SHIPPED = Path(__file__).with_name("texts")
# Without raw HTML and images nothing can run or be fetched; markdown-it also refuses javascript: links.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def default_text(language: str) -> str:
    """Return the shipped guidelines in German for `de` and its variants, else in English."""
    name = "de" if language.partition("-")[0].lower() == "de" else "en"
    return (_SHIPPED / f"guidelines.{name}.md").read_text(encoding="utf-8")


@lru_cache(maxsize=32)
def render(text: str) -> SafeString:
    return SafeString(_MARKDOWN.render(text))
