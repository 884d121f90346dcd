"""The widget as one HTML file, which needs neither Python nor a network."""

import base64
import html
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from var_widget.widget.messages import SourceData

STATIC = Path(__file__).parent.parent / "static"

# The browser itself then refuses any request.
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"

TEMPLATE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
</head>
<body class="vw-alone">
<style>{style}</style>
<p data-vw-state='{state}'>This page needs JavaScript.</p>
<script type="module">{script}</script>
</body>
</html>
"""


def split_buffers(traits: Mapping[str, Any]) -> tuple[Any, list[list[str | int]], list[bytes]]:
    """As Jupyter sends traits: with None for any bytes in them, then the path to each, and the bytes."""
    paths: list[list[str | int]] = []
    buffers: list[bytes] = []

    def without_bytes(value: Any, path: list[str | int]) -> Any:
        if isinstance(value, Mapping):
            return {key: without_bytes(each, [*path, key]) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [without_bytes(each, [*path, place]) for place, each in enumerate(value)]
        if isinstance(value, bytes):
            paths.append(path)
            buffers.append(value)
            return None
        return value

    return without_bytes(traits, []), paths, buffers


def title_of(source: SourceData, name: str | None) -> str:
    """Such as "loans.csv: 1,445 trees predict default = yes"."""
    line = source["headline"]
    about = f"{line['subject']} {line['target']}" if line else source["summary"]
    return f"{name}: {about}" if name else about


def page(title: str, traits: Mapping[str, Any]) -> bytes:
    """A page that shows these traits. js/page.ts reads them as a message from Python."""
    state, paths, buffers = split_buffers({**traits, "_offline": True})
    message = {
        "method": "update",
        "state": state,
        "buffer_paths": paths,
        "buffers": [base64.b64encode(each).decode() for each in buffers],
    }
    text = json.dumps(message, allow_nan=False, separators=(",", ":"))
    return TEMPLATE.format(
        policy=POLICY,
        title=html.escape(title),
        # Between single quotes, JSON's many double quotes can stay as they are.
        state=html.escape(text, quote=False).replace("'", "&#39;"),
        style=(STATIC / "page.css").read_text("utf-8"),
        script=(STATIC / "page.js").read_text("utf-8"),
    ).encode()
