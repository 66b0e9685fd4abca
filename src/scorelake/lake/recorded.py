"""Settings as a manifest records them. They were valid when published, and stay readable."""

from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect as shapes

from scorelake.errors import SettingsError

Shape = TypeVar("Shape")


def to_record(value: object) -> Any:
    """Plain data with the defaults written out, since a later release may have others."""
    match value:
        case msgspec.Struct():
            fields = msgspec.structs.fields(value)
            held = {field.encode_name: getattr(value, field.name) for field in fields}
            return {key: to_record(each) for key, each in held.items() if each is not None}
        case dict():
            return {key: to_record(each) for key, each in value.items()}
        case tuple():
            return [to_record(each) for each in value]
        case _:
            return msgspec.to_builtins(value)


def from_record(record: object, shape: type[Shape]) -> Shape:
    """Skips keys that this release does not know, and keeps values that it would now refuse."""
    return cast(Shape, _restore(record, _type_info(shape)))


def _restore(value: Any, shape: shapes.Type) -> object:
    match shape, value:
        case shapes.UnionType(), _:
            return _restore(value, shape.types[0])
        case shapes.StructType(), dict():
            held = {
                field.name: _restore(value[field.encode_name], field.type)
                for field in shape.fields
                if field.encode_name in value
            }
            try:
                return shape.cls(**held)
            except SettingsError:
                return _unchecked(shape.cls)(**held)
        case shapes.DictType(), dict():
            return {key: _restore(each, shape.value_type) for key, each in value.items()}
        case shapes.VarTupleType(), list():
            return tuple(_restore(each, shape.item_type) for each in value)
        case shapes.DateType(), str():
            return date.fromisoformat(value)
        case _:
            return value


_type_info: Callable[[Any], shapes.Type] = cache(shapes.type_info)


@cache
def _unchecked(checked: type) -> type:
    namespace = {"__post_init__": lambda self: None}
    return msgspec.defstruct(checked.__name__, [], bases=(checked,), namespace=namespace)
