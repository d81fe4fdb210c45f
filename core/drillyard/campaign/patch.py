"""Undo's patches: the fields that changed, each with its old and new value.

A patch is a dict that mirrors the state. Each leaf is a pair, `[old, new]`, with null for "absent".
"""

from collections.abc import Iterable, Sequence
from itertools import compress
from operator import is_not
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple

from drillyard.campaign.state import State

Patch = dict[str, Any]
OLD, NEW = 0, 1
NESTED = (dict, msgspec.Struct)


def difference(before: State, after: State) -> Patch:
    patch: Patch = msgspec.to_builtins(_changes(before, after))
    return patch


def _changes(old: Any, new: Any) -> Patch:
    """Of two structs of one type, or two dicts. Values that are the same object are never looked into."""
    before: Sequence[Any]
    after: Iterable[Any]
    if type(old) is dict:
        keys, before, after = new, [*map(old.get, new)], new.values()
        patch: Patch = {key: [old[key], None] for key in sorted(old.keys() - new.keys())}
    else:
        keys, before, after, patch = old.__struct_fields__, astuple(old), astuple(new), {}
    for key, a, b in compress(zip(keys, before, after, strict=False), map(is_not, before, after)):
        if type(a) is type(b) and isinstance(a, NESTED):
            if inner := _changes(a, b):
                patch[key] = inner
        elif a != b:
            patch[key] = [a, b]
    return patch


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
