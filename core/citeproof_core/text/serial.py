"""The one JSON form of the values: `dataclasses.asdict` one way, `from_json` the other."""

import dataclasses
import enum
import functools
import json
import types
import typing
from typing import Any, TypeVar

T = TypeVar("T")
_hints = functools.cache(typing.get_type_hints)


def dumps(value: object) -> str:
    return json.dumps(value, default=dataclasses.asdict, ensure_ascii=False)


def from_json(kind: type[T], data: Any) -> T:
    """Rebuild a value. Unknown fields are skipped, so that a gadget and a proxy of different ages still talk."""
    return typing.cast(T, _build(kind, data))


def _build(kind: Any, data: Any) -> Any:
    if data is None:
        return None
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        return _build(typing.get_args(kind)[0], data)
    if typing.get_origin(kind) is tuple:
        return tuple(_build(typing.get_args(kind)[0], item) for item in data)
    if isinstance(kind, enum.EnumType):
        return kind(data)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: _build(hint, data[name]) for name, hint in _hints(kind).items() if name in data})
    return data
