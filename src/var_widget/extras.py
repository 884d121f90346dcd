"""Libraries that only one file format or download needs, and that are installed as extras."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """The module, or an error with the line that installs it."""
    if find_spec(module) is None:
        raise ImportError(f'{purpose} needs {module}. Install it: pip install "var-widget[{extra}]"')
    return import_module(module)
