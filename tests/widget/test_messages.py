"""Python and TypeScript name the same things."""

import re
from importlib import import_module
from typing import Annotated, Literal, TypedDict, get_type_hints

import pytest

from tools import typescript
from var_widget.arrays import FloatArray
from var_widget.widget import messages, panels
from var_widget.widget.settings import COLORMAPS
from var_widget.widget.upload import MOST_UPLOAD_BYTES
from var_widget.widget.wiring import Wired


def source(name):
    return (typescript.JS / name).read_text(encoding="utf-8")


def test_the_generated_types_are_current():
    written = {path: path.read_text(encoding="utf-8") for path in typescript.JS.rglob("messages.ts")}
    assert written == typescript.generated(), "Run `python -m tools.typescript`."


def test_python_types_are_spelt_as_they_arrive():
    class Sample(TypedDict, total=False):
        values: FloatArray
        grid: Annotated[FloatArray, list[list[float | None]]]
        ends: dict[int, tuple[Literal["a", "b"], bytes]]

    file = typescript.TypeScriptFile(typescript.JS / "sample.ts", {})
    assert file.spell(list[Sample | None]) == "(Sample | null)[]"
    assert file.declarations["Sample"].splitlines()[1:-1] == [
        "  values?: number[];",
        "  grid?: ((number | null)[])[];",
        '  ends?: Record<number, ["a" | "b", DataView]>;',
    ]
    with pytest.raises(TypeError, match="cannot be sent"):
        file.spell(set[int])


@pytest.mark.parametrize("panel", panels.registered(), ids=lambda panel: panel.name)
def test_a_tab_keeps_to_its_messages(panel):
    types = import_module(f"{panels.__name__}.{panel.name}_messages")
    assert get_type_hints(panel.compute)["return"] is types.Data
    assert panel.defaults.keys() == get_type_hints(types.Choices).keys()
    assert panel.actions.keys() == get_type_hints(types.Actions).keys()


def test_every_drawn_trait_has_a_type():
    assert set(Wired.class_trait_names(drawn=True)) == {*get_type_hints(messages.Drawn), "_touched"}


def test_every_tab_has_a_component():
    components = re.findall(r" as (\w+) \}", source("panels/index.ts"))
    assert sorted(components) == sorted(panel.name for panel in panels.registered())


def test_colour_scales_and_the_upload_limit_agree():
    assert tuple(re.findall(r"^  (\w+): \{\s+label:", source("colors.ts"), re.M)) == COLORMAPS
    assert f"MOST_UPLOAD_BYTES = {MOST_UPLOAD_BYTES:_};" in source("files.ts")
