"""A set's own copies of the user's models, which a later refit cannot reach."""

import io
import pickle
from collections.abc import Sequence
from typing import Any


def copies_of(models: Sequence[Any]) -> list[Any]:
    """A copy of each model, or the model itself where its class cannot be rebuilt from its state."""
    try:
        return list(_copied(list(models)))  # all at once, so that a step that many share is copied once
    except Exception:
        return [copies_of([model])[0] for model in models] if len(models) > 1 else list(models)


def _copied(value: Any) -> Any:
    # Not deepcopy, which is several times slower and loses a LightGBM booster's best iteration.
    stream = io.BytesIO()
    writer = _Writer(stream, pickle.HIGHEST_PROTOCOL)
    writer.shared = []
    writer.dump(value)
    stream.seek(0)
    reader = _Reader(stream)
    reader.shared = writer.shared
    return reader.load()


class _Shared:
    """Stands in the stream for what cannot be copied, such as a class, a lambda or a lock."""


def _recipe(value: Any) -> tuple[Any, ...] | None:
    """How pickle would rebuild the value, or None if it must be shared."""
    kind = type(value)
    is_plain = not hasattr(kind, "__setstate__")
    if isinstance(value, type) or (is_plain and hasattr(kind, "__del__")):  # two would free one resource
        return None
    try:
        recipe = value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
    except Exception:
        return None
    if not isinstance(recipe, tuple):
        return None
    # A wrapper that forwards attributes would look for __setstate__ in a model that it does not have yet.
    forwards = is_plain and hasattr(kind, "__getattr__") and len(recipe) == 5 and isinstance(recipe[2], dict)
    return (*recipe, _fill) if forwards else recipe


def _fill(empty: Any, state: dict[str, Any]) -> None:
    vars(empty).update(state)


class _Writer(pickle.Pickler):
    shared: list[Any]

    def reducer_override(self, value: Any) -> Any:
        if value is _Shared:
            return NotImplemented
        if (recipe := _recipe(value)) is not None:
            return recipe
        self.shared.append(value)
        return _Shared, (len(self.shared) - 1,)


class _Reader(pickle.Unpickler):
    shared: list[Any]

    def find_class(self, module: str, name: str) -> Any:
        return self.shared.__getitem__  # the writer names no other class than _Shared
