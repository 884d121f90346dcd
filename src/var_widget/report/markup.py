"""The blocks that a report is made of. Each escapes the text that it is given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NewType

Html = NewType("Html", str)


@dataclass
class Section:
    blocks: list[Html]
    findings: list[str] = field(default_factory=list)  # for the summary on the first page
    cautions: list[str] = field(default_factory=list)  # likewise, set apart

    @classmethod
    def saying(cls, sentence: str) -> "Section":
        return cls([paragraph(sentence)])


@dataclass(frozen=True)
class Bar:
    """A cell with a bar before its text."""

    share: float
    text: str


def _class(kind: str) -> str:
    return f" class={kind}" if kind else ""


def element(tag: str, text: str, kind: str = "") -> Html:
    return Html(f"<{tag}{_class(kind)}>{escape(text)}</{tag}>")


def paragraph(*sentences: str) -> Html:
    return element("p", " ".join(filter(None, sentences)))


def aside(*sentences: str) -> Html:
    """How to read a table."""
    return element("p", " ".join(filter(None, sentences)), "aside")


def heading(text: str) -> Html:
    return element("h3", text)


def bullets(items: Iterable[str], kind: str = "") -> Html:
    inner = "".join(element("li", item) for item in items)
    return Html(f"<ul{_class(kind)}>{inner}</ul>" if inner else "")


def grid(head: Sequence[str], rows: Iterable[Sequence[str | Bar]], words: int = 1, kind: str = "") -> Html:
    """A table. Its first `words` columns are text, and the others are aligned as numbers."""

    def cell(tag: str, place: int, value: str | Bar) -> str:
        if isinstance(value, Bar):
            bar = f'<span style="width:{8 * value.share:.2f}em"></span>'
            return f"<td class=bar>{bar}{escape(value.text)}</td>"
        return element(tag, value, "number" * (place >= words))

    def line(tag: str, cells: Sequence[str | Bar]) -> str:
        return f"<tr>{''.join(cell(tag, *each) for each in enumerate(cells))}</tr>"

    body = "".join(line("td", row) for row in rows)
    return Html(f"<table{_class(kind)}><thead>{line('th', head)}</thead><tbody>{body}</tbody></table>")
