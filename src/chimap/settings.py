"""Settings that people type. A mistake is named with its key."""

import difflib
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from chimap.errors import ChimapError, listing

Entry = TypeVar("Entry")


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, Real) and not isinstance(value, bool) else value


def _as_list(value: object) -> object:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]


Words = Annotated[str, BeforeValidator(_as_text)]
"""Text. A number, such as a column's, may be typed without quotes."""
Several = Annotated[tuple[Entry, ...], BeforeValidator(_as_list)]
"""A list. A single value is a list of one."""


class Settings(BaseModel):
    """Frozen settings that refuse an unknown key."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, given: object) -> object:
        known = list(cls.model_fields)
        for name in given if isinstance(given, Mapping) else ():
            if name not in known:
                near = difflib.get_close_matches(str(name), known, 1)
                hint = f"Did you mean {near[0]!r}?" if near else f"The settings are {listing(known, len(known))}."
                raise PydanticCustomError("unknown", "is not a setting. {hint}", {"hint": hint, "name": str(name)})
        return given

    @classmethod
    def read(cls, given: object, where: str = "") -> Self:
        """Check what was typed under the key `where`. Entries of a list count from 1."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise ChimapError(_message(error.errors()[0], where)) from None


def _message(mistake: Mapping[str, Any], where: str) -> str:
    kind, context = mistake["type"], mistake.get("ctx", {})
    path = [*mistake["loc"], *([context["name"]] if kind == "unknown" else [])]
    key = (where + "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)).lstrip(".")
    if kind == "missing":
        return f"{key} is missing."
    if kind in ("unknown", "value_error"):
        return f"{key} {context.get('error', mistake['msg'])}"
    return f"{key} {mistake['msg'].replace('Input should', 'must')}, not {mistake['input']!r}."
