"""The library's messages, reworded for someone who has options or a form in place of Python."""

import inspect
import re
from collections.abc import Mapping

from var_widget.rashomon import RashomonSet

_KEYWORDS = {name for call in (RashomonSet, RashomonSet.fit) for name in inspect.signature(call).parameters}
_QUOTED = re.compile(r"(?<!\w)'[^']*'")
_HIDDEN = "\0"  # stands in for quoted text, which is the user's own
# A keyword with its "=", or a name that cannot be an ordinary word. After "[" it is part of a column's name.
_KEYWORD = re.compile(
    rf"(?<![\w\[])({'|'.join(_KEYWORDS)})=(?:\[([^\]]*)\]|(?=([\w\"{_HIDDEN}])?))"
    rf"|(?<![\w-])({'|'.join(name for name in _KEYWORDS if '_' in name)})\b"
)
_CODE = re.compile(r"\b(DataFrame|pandas|dtype=|rs\.\w|RashomonSet|VARWidget)|\.\w+\(")
_CLAUSE = re.compile(r"(?=, or |[;:] | \()")


def reworded(message: str, controls: Mapping[str, str]) -> str:
    """`controls` has the reader's name for each keyword. Advice that needs any other is dropped."""
    quoted: list[str] = []

    def hide(found: re.Match[str]) -> str:
        quoted.append(found[0])
        return f"{_HIDDEN}{len(quoted) - 1}{_HIDDEN}"

    def spell(found: re.Match[str]) -> str:
        keyword = found[1] or found[4]
        name = controls.get(keyword, f"the {keyword.replace('_', ' ')}")
        return f"{name} {found[2].replace(',', '')}" if found[2] else name + " " * bool(found[3])

    def can_follow(advice: str) -> bool:
        named = (found[1] or found[4] for found in _KEYWORD.finditer(advice))
        return not _CODE.search(advice) and all(keyword in controls for keyword in named)

    # The first sentence gives the cause, and always stays.
    kept, *sentences = re.split(r"(?<=[.?])(?= [A-Z])", _QUOTED.sub(hide, message.replace(_HIDDEN, "")))
    for sentence in sentences:
        clauses = _CLAUSE.split(sentence)
        while clauses and not can_follow("".join(clauses)):
            clauses.pop()
        shorter = "".join(clauses)
        kept += shorter + "." * (shorter not in ("", sentence))
    return re.sub(rf"{_HIDDEN}(\d+){_HIDDEN}", lambda found: quoted[int(found[1])], _KEYWORD.sub(spell, kept))
