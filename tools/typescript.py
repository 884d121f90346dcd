"""Write the TypeScript types of all messages from the Python ones: `python -m tools.typescript`."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from importlib import import_module
from os.path import relpath
from pathlib import Path
from types import ModuleType, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import numpy as np

from var_widget.widget import messages, panels, settings

JS = Path(__file__).resolve().parent.parent / "js"
SIMPLE: dict[Any, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    bytes: "DataView",
    NoneType: "null",
    Any: "unknown",
}


def sources() -> dict[Path, ModuleType]:
    """Each TypeScript file, and the module that it is written from. The shared ones come first."""
    found = {JS / "messages.ts": messages}
    for name in ("common", *panels.MODULES):
        if (Path(panels.__file__).parent / f"{name}_messages.py").exists():
            found[JS / "panels" / name / "messages.ts"] = import_module(f"{panels.__name__}.{name}_messages")
    return found


def is_record(hint: Any) -> bool:
    return is_typeddict(hint) or (isinstance(hint, type) and is_dataclass(hint))


class TypeScriptFile:
    """`homes` has the file of each record written so far. This one imports those, and writes the rest."""

    def __init__(self, path: Path, homes: dict[type, Path]) -> None:
        self.path, self.homes = path, homes
        self.imports: dict[Path, set[str]] = {}
        self.declarations: dict[str, str] = {}

    def spell(self, hint: Any) -> str:
        """The type of a value once `encode.plain` has sent it."""
        origin, args = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self.spell(args[-1])
        if origin is Literal:
            return " | ".join(f'"{value}"' for value in args)
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(map(self.spell, args)))
        if origin is np.ndarray:
            return "number[]"
        if origin is tuple and ... not in args:
            return f"[{', '.join(map(self.spell, args))}]"
        if origin in (list, tuple, Sequence):
            item = self.spell(args[0])
            return f"({item})[]" if " | " in item else f"{item}[]"
        if origin in (dict, Mapping):
            return f"Record<{self.spell(args[0])}, {self.spell(args[1])}>"
        if is_record(hint):
            return self.record(hint)
        if hint not in SIMPLE:
            raise TypeError(
                f"{hint!r} cannot be sent to the browser. docs/panels.md lists the types that can."
            )
        return SIMPLE[hint]

    def record(self, kind: type) -> str:
        name = kind.__name__
        if kind not in self.homes:
            self.homes[kind] = self.path
            optional = getattr(kind, "__optional_keys__", ())
            fields = "".join(
                f"  {field}{'?' * (field in optional)}: {self.spell(hint)};\n"
                for field, hint in get_type_hints(kind, include_extras=True).items()
            )
            self.declare(name, f"{_comment(kind)}export interface {name} {{\n{fields}}}\n")
        elif self.homes[kind] != self.path:
            self.imports.setdefault(self.homes[kind], set()).add(name)
        return name

    def declare(self, name: str, text: str) -> None:
        if name in self.declarations:
            raise TypeError(f"Two types for {self.path} are named {name}. Rename one.")
        self.declarations[name] = text

    def add(self, module: ModuleType) -> None:
        """The records and aliases that a module defines, and all that they refer to."""
        source = inspect.getsource(module)
        for name, value in vars(module).items():
            if is_record(value) and value.__module__ == module.__name__:
                self.record(value)
            elif get_origin(value) and f"\n{name} = " in source:
                self.declare(name, f"export type {name} = {self.spell(value)};\n")

    def text(self, module: ModuleType) -> str:
        lines = [f"// Do not edit: `python -m tools.typescript` writes this from {module.__name__}.\n"]
        for path, names in self.imports.items():
            place = Path(relpath(path.with_suffix(""), self.path.parent)).as_posix()
            lines.append(f'import type {{ {", ".join(sorted(names))} }} from "{place}";\n')
        return "\n".join([*lines, *self.declarations.values()])


def _comment(kind: type) -> str:
    """The docstring's first line. A dataclass with no docstring has its signature there."""
    doc = inspect.cleandoc(kind.__doc__ or "")
    return f"/** {doc.splitlines()[0]} */\n" if doc and not doc.startswith(f"{kind.__name__}(") else ""


def generated() -> dict[Path, str]:
    homes: dict[type, Path] = {}
    texts = {}
    for path, module in sources().items():
        file = TypeScriptFile(path, homes)
        file.add(module)
        if module is messages:
            file.record(settings.Traits)
            names = [*get_type_hints(settings.Traits), *get_type_hints(messages.Drawn)]
            listed = "".join(f'  "{name}",\n' for name in names)
            file.declare("SYNCED", f"export const SYNCED = [\n{listed}];\n")
        texts[path] = file.text(module)
    return texts


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
