"""Settings that people type, checked against the dataclass that holds them. A mistake is named with its key."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, field, fields
from numbers import Integral
from typing import Any, TypeVar

from chimap.errors import ChimapError, check_choice, listing

Check = Callable[[Any, str], Any]
Settings = TypeVar("Settings")


def setting(check: Check, default: Any = MISSING) -> Any:
    """A dataclass field whose value `check(value, key)` accepts and converts."""
    if default == {}:
        return field(default_factory=dict, metadata={"check": check})
    return field(default=default, metadata={"check": check})


def build(kind: type[Settings], plain: Any, key: str = "") -> Settings:
    """A dataclass of settings, from a mapping."""
    known = {each.name: each for each in fields(kind)}  # type: ignore[arg-type]
    prefix = key and f"{key}."
    for name in table(plain, key):
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean {near[0]!r}?" if near else f"The settings are {listing(known, len(known))}."
            raise ChimapError(f"{prefix}{name} is not a setting. {hint}")
    for name, each in known.items():
        if name not in plain and each.default is MISSING and each.default_factory is MISSING:
            raise ChimapError(f"{prefix}{name} is missing.")
    return kind(**{name: known[name].metadata["check"](value, prefix + name) for name, value in plain.items()})


def non_empty(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that say something. A share of 0 does."""
    return {key: value for key, value in settings.items() if value or isinstance(value, float)}


def string(value: Any, key: str) -> str:
    """Text. A whole number, such as a column's, may be typed without quotes."""
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise ChimapError(f"{key} must be text in quotes, not {value!r}.")
    return str(value)


def flag(value: Any, key: str) -> bool:
    if not isinstance(value, bool):
        raise ChimapError(f"{key} must be true or false, not {value!r}.")
    return value


def share(value: Any, key: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1:
        raise ChimapError(f"{key} must be a share from 0 to below 1 (0.05 for 5%), not {value!r}.")
    return float(value)


def table(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise ChimapError(f"{key} must be a table of names and values, not {value!r}.")
    return {string(name, key): item for name, item in value.items()}


def whole(least: int, most: int) -> Check:
    def check(value: Any, key: str) -> int:
        if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
            raise ChimapError(f"{key} must be a whole number from {least} to {most:,}, not {value!r}.")
        return int(value)

    return check


def one_of(*choices: str) -> Check:
    def check(value: Any, key: str) -> str:
        chosen = string(value, key).lower()
        check_choice(key, chosen, choices)
        return chosen

    return check


def list_of(item: Check) -> Check:
    """A list, whose entries count from 1. A single value is a list of one."""

    def check(value: Any, key: str) -> tuple[Any, ...]:
        values = value if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]
        return tuple(item(each, f"{key}[{place}]") for place, each in enumerate(values, 1))

    return check


def table_of(item: Check) -> Check:
    return lambda value, key: {name: item(each, f"{key}.{name}") for name, each in table(value, key).items()}


def section(kind: type) -> Check:
    return lambda value, key: build(kind, value, key)


texts = list_of(string)
