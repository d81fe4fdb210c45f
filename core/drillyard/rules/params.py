"""A named, typed argument, and the arguments that one line gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from drillyard.rules.errors import Misunderstood, Refusal, suggestion
from drillyard.rules.values import Kind
from drillyard.rules.wording import listing

T = TypeVar("T")

# Where completion and forms find values that depend on the campaign.
Source = Literal["character", "party", "skill", "own skill", "training", "teacher", "file"]


@dataclass(frozen=True, eq=False)
class Param(Generic[T]):
    name: str
    kind: Kind[T]
    help: str
    default: str = ""  # As it would be typed.
    required: bool = False
    source: Source | None = None
    positional: bool = False
    suffixes: tuple[str, ...] = ()  # Of the files worth offering.

    @cached_property
    def key(self) -> str:
        """Where a line keeps it. Names are set apart, so that NAME and name= can both be given."""
        return f"<{self.name.casefold()}>" if self.positional else self.name.casefold()

    @cached_property
    def usual(self) -> T:
        """The value of its default."""
        return self.read(self.default)

    def read(self, text: str) -> T:
        try:
            return self.kind.parse(text)
        except Refusal as refusal:
            raise refusal.at(self.name) from None

    def at(self, value: T) -> "Param[T]":
        """This argument as a form shows it, standing at a present value."""
        return replace(self, default=self.kind.show(value))


def name_param(
    name: str, kind: Kind[T], help: str, source: Source | None = None, *, required: bool = True
) -> Param[T]:
    """One of the names that follow a verb."""
    return Param(name, kind, help, required=required, source=source, positional=True)


class Given:
    """What a line said, by key, still as text."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts

    def __contains__(self, param: Param[Any]) -> bool:
        return param.key in self.texts

    def __getitem__(self, param: Param[T]) -> T:
        text = self.texts.get(param.key, param.default)
        if not text.strip() and (param.required or param not in self):
            raise Misunderstood(f"{param.name} is missing. {param.help}")
        return param.read(text)

    def get(self, param: Param[T]) -> T | None:
        return self[param] if param in self else None

    def values(self, params: Iterable[Param[Any]]) -> dict[str, Any]:
        """The values of those of `params` that were given, by name."""
        return {param.name: self[param] for param in params if param in self}

    def without(self, params: Iterable[Param[Any]]) -> "Given":
        """The keys that are none of `params`."""
        taken = {param.key for param in params}
        return Given({key: text for key, text in self.texts.items() if key not in taken and key[0] != "<"})

    def allow_only(self, params: Iterable[Param[Any]], owner: str) -> None:
        names = {param.key: param.name for param in params if not param.positional}
        for key in self.texts:
            if key not in names and not key.startswith("<"):
                keys = listing(f"{name}=" for name in names.values())
                takes = f"It takes {keys}." if 0 < len(names) < 20 else ""
                raise Misunderstood(f"{owner} has no {key}=.{suggestion(key, names.values(), takes)}")
