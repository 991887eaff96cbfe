"""A game's options: how they are declared, and how typed or stored values are checked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

OptionValue = bool | int | str | None
_TRUTH = {"true": True, "false": False}


@dataclass(frozen=True)
class Option:
    """One option. A default of None leaves the choice to the engine."""

    name: str
    kind: type[bool] | type[int] | type[str]
    default: OptionValue
    help: str
    #: The allowed values; None allows any of the kind.
    values: Sequence[int] | Sequence[str] | None = None
    #: What the contest's site calls it.
    aliases: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        if isinstance(self.values, range):
            return f"{self.values[0]} to {self.values[-1]}"
        if self.values is not None:
            return ", ".join(map(str, self.values))
        return {bool: "true, false", int: "a whole number", str: "any text"}[self.kind]

    def read(self, given: object) -> OptionValue:
        """Check a value, which may be text as typed. Raises `ValueError`."""
        value = self._from_text(given) if isinstance(given, str) else given
        if type(value) is not self.kind or (self.values is not None and value not in self.values):
            raise ValueError(f"option {self.name} cannot be {given!r}; it takes {self.allowed}")
        assert isinstance(value, bool | int | str)
        return value

    def _from_text(self, text: str) -> OptionValue:
        if self.kind is bool:
            return _TRUTH.get(text.lower())
        if self.kind is int:
            try:
                return int(text)
            except ValueError:
                return None
        return next((value for value in self.values or () if _same(str(value), text)), text)


def resolve_options(
    declared: Sequence[Option], given: Mapping[str, object]
) -> dict[str, OptionValue]:
    """Every option's value by its own name, defaults filled in. Raises `ValueError`."""
    resolved = {option.name: option.default for option in declared}
    for key, value in given.items():
        for option in declared:
            if any(_same(key, name) for name in (option.name, *option.aliases)):
                resolved[option.name] = option.default if value is None else option.read(value)
                break
        else:
            raise ValueError(f"unknown option {key!r}{suggest(key, resolved)}")
    return resolved


def suggest(wrong: str, valid: Iterable[str]) -> str:
    """The end of an error message: the nearest valid name, or else all of them."""
    from difflib import get_close_matches

    names = list(valid)
    if nearest := get_close_matches(wrong.lower(), names, n=1):
        return f"; did you mean {nearest[0]!r}?"
    return f"; choose from {', '.join(names)}" if names else "; there are none"


def _same(one: str, other: str) -> bool:
    return one.lower() == other.lower()
