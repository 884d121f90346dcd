"""Values of traits that can be changed in place, as in `w.filters["n_leaves"] = (None, 5)`."""

import copy
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from var_widget.arrays import Positions


class Link:
    """Ties the dicts and lists of one reading of a trait to the widget. `value` is the outermost."""

    def __init__(self, name: str, read: Callable[[], Any], write: Callable[[Any], None]) -> None:
        self._name, self._read, self._write = name, read, write
        self._known = read()
        self.value = self.linked(self._known)

    def linked(self, value: Any) -> Any:
        """A copy in which every dict and list reports its changes here."""
        if isinstance(value, dict):
            value = LinkedDict({key: self.linked(each) for key, each in value.items()})
        elif isinstance(value, list):
            value = LinkedList(map(self.linked, value))
        else:
            return value
        value.link = self
        return value

    def change(self, part: Any, method: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Call a method of dict or list on a part, and set the trait. If that is refused, nothing changes."""
        if self._read() != self._known:
            raise ValueError(
                f"This is an earlier value of {self._name}, so changing it would not reach the widget. "
                f"Read it again, as in `value = w.{self._name}`."
            )
        before = part.copy()
        try:
            result = method(part, *arguments, **keywords)
            self._write(copy.deepcopy(self.value))
        except BaseException:
            self._fill(part, before)
            raise
        self._fill(part, part.copy())
        self._known = self._read()
        return part[arguments[0]] if method is dict.setdefault else result

    def _fill(self, part: Any, content: Any) -> None:
        """Replace what a part holds, without setting the trait, and link what is new in it."""

        def own(value: Any) -> Any:
            return value if getattr(value, "link", None) is self else self.linked(value)

        if isinstance(part, dict):
            dict.clear(part)
            dict.update(part, {key: own(each) for key, each in content.items()})
        else:
            list.__setitem__(part, slice(None), map(own, content))


def _reported(method: Any) -> Any:
    return lambda self, *arguments, **keywords: self.link.change(self, method, *arguments, **keywords)


class LinkedDict(dict[Any, Any]):
    link: Link

    __setitem__, __delitem__, __ior__ = map(_reported, (dict.__setitem__, dict.__delitem__, dict.__ior__))
    clear, pop, popitem = map(_reported, (dict.clear, dict.pop, dict.popitem))
    setdefault, update = map(_reported, (dict.setdefault, dict.update))

    def __reduce__(self) -> Any:
        """A copy or a pickle is a plain dict."""
        return dict, (dict(self),)


class LinkedList(list[Any]):
    link: Link

    __setitem__, __delitem__ = map(_reported, (list.__setitem__, list.__delitem__))
    __iadd__, __imul__ = map(_reported, (list.__iadd__, list.__imul__))
    append, extend, insert = map(_reported, (list.append, list.extend, list.insert))
    clear, pop, remove = map(_reported, (list.clear, list.pop, list.remove))
    reverse, sort = map(_reported, (list.reverse, list.sort))

    def __reduce__(self) -> Any:
        """A copy or a pickle is a plain list."""
        return list, (list(self),)


ASSIGN_SELECTED = (
    "selected cannot be changed in place. Assign it: `w.selected = [*w.selected, 7]` adds model 7, "
    "`w.selected = w.selected[w.selected != 7]` removes it, and `w.selected = []` clears the selection."
)


class SelectedIndices(np.ndarray[Any, Any]):
    """A read-only array that says how to change the selection. What is computed from it is a plain array."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise ValueError(ASSIGN_SELECTED)

    append = extend = add = remove = clear = _refuse

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            self._refuse()
        super().__setitem__(key, value)

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        def plain(value: Any) -> Any:
            return np.asarray(value) if isinstance(value, SelectedIndices) else value

        if outputs := keywords.get("out"):
            if any(isinstance(each, SelectedIndices) and not each.flags.writeable for each in outputs):
                self._refuse()
            keywords["out"] = tuple(map(plain, outputs))
        return getattr(ufunc, method)(*map(plain, inputs), **keywords)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.array(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def guarded(indices: Positions) -> Positions:
    return indices.view(SelectedIndices)
