"""Undo's patches: the fields that changed, each with its old and new value.

A patch is a dict that mirrors the state. Each leaf is a pair, `[old, new]`, with null for "absent".
"""

from collections.abc import Iterable
from itertools import compress
from operator import is_not
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple

from drillyard.campaign.state import State

Patch = dict[str, Any]
OLD, NEW = 0, 1


def difference(before: State, after: State) -> Patch:
    patch: Patch = msgspec.to_builtins(_changes(before, after))
    return patch


def _changes(old: Any, new: Any) -> Any:
    if isinstance(old, msgspec.Struct) and type(old) is type(new):
        fields = zip(old.__struct_fields__, astuple(old), astuple(new), strict=True)
        return {name: _changes(a, b) for name, a, b in fields if a is not b and a != b}
    if isinstance(old, dict):
        touched = compress(new, map(is_not, new.values(), map(old.get, new)))  # Few, of a long roster.
        changed = {key: _changes(a, b) for key in touched if (a := old.get(key)) != (b := new[key])}
        return changed | {key: [old[key], None] for key in sorted(old.keys() - new.keys())}
    return [old, new]


def patched(state: State, patches: Iterable[Patch], side: int) -> State:
    """The state with the OLD or NEW side of each patch put in.

    Whatever no patch touches stays the same object, so that it need not be checked or encoded again.
    """
    data = asdict(state)
    for patch in patches:
        _apply(data, patch, side)
    return msgspec.convert(data, State)


def _apply(data: dict[str, Any], patch: Patch, side: int) -> None:
    for key, change in patch.items():
        if isinstance(change, dict):
            whole = data.get(key, {})  # It is copied, since it belongs to a state or to a patch.
            data[key] = asdict(whole) if isinstance(whole, msgspec.Struct) else dict(whole)
            _apply(data[key], change, side)
        elif change[side] is None:
            data.pop(key, None)
        else:
            data[key] = change[side]


def weight(patch: Patch) -> int:
    """Roughly how many records it is worth, for deciding when to seal history."""
    return 1 + sum(map(len, patch.values()))
