"""Reads what a server sends, though it be newer than this client.

A field that is not known is left out, and so is a frame or an event of a type that is not known.
Any other new word, such as a refusal's reason or a run's status, is kept as the text that it is.
"""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import httpx2
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from engine.sheet.style import CellStyle
from room.bodies import Failure
from room.errors import RequestError

_TAGS = ("type", "status", "ok")
"""The first of these that a shape has tells it from the others in a union."""
_adapter = cache(TypeAdapter[Any])


def read(shape: Any, sent: str | bytes) -> Any:
    """Raises ValidationError for what no newer server could have meant."""
    try:
        return _adapter(shape).validate_json(sent, extra="ignore")
    except ValidationError:
        return _around_the_new(shape, from_json(sent))


def failure(response: httpx2.Response) -> RequestError:
    try:
        told = Failure.model_validate_json(response.content)
    except ValidationError:  # A proxy answered.
        return RequestError(response.status_code, "http_error", response.reason_phrase)
    return RequestError(response.status_code, told.error, told.message)


def _around_the_new(shape: Any, sent: Any) -> Any:
    choices = _choices(shape)
    for choice in choices:
        origin, parts = get_origin(choice), get_args(choice)
        match sent:
            case str() if origin is Literal or choice is str:
                return sent
            case list() if origin is list or (origin is tuple and parts[-1] is ...):
                known = (each for each in sent if not _is_of_a_new_type(parts[0], each))
                return origin(read(parts[0], to_json(each)) for each in known)
            case dict() if origin is dict:
                return {key: read(parts[1], to_json(each)) for key, each in sent.items()}
            case dict() if _is_model(choice) and (len(choices) == 1 or _fits(choice, sent)):
                return _model(choice, sent)
            case dict() if choice is CellStyle:  # The one dataclass that holds words.
                return CellStyle(**_fields(get_type_hints(CellStyle), sent))
    return _adapter(shape).validate_json(to_json(sent), extra="ignore")


def _model(shape: type[BaseModel], sent: dict[str, Any]) -> BaseModel:
    fields = shape.model_fields
    if any(field.is_required() and name not in sent for name, field in fields.items()):
        return shape.model_validate(sent)
    return shape.model_construct(**_fields({n: f.annotation for n, f in fields.items()}, sent))


def _fields(shapes: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
    return {name: read(shapes[name], to_json(sent[name])) for name in shapes.keys() & sent.keys()}


def _is_of_a_new_type(shape: Any, sent: Any) -> bool:
    choices = _choices(shape)
    is_tagged = len(choices) > 1 and all(map(_is_model, choices)) and isinstance(sent, dict)
    return is_tagged and not any(_fits(choice, sent) for choice in choices)


def _fits(shape: type[BaseModel], sent: dict[str, Any]) -> bool:
    tag = next((name for name in _TAGS if name in shape.model_fields), None)
    return not tag or sent.get(tag) in get_args(shape.model_fields[tag].annotation)


def _choices(shape: Any) -> list[Any]:
    """All that it may be, besides null."""
    origin, parts = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return _choices(parts[0])
    if origin in (Union, UnionType):
        return [choice for part in parts for choice in _choices(part)]
    return [] if shape is NoneType else [shape]


def _is_model(shape: Any) -> bool:
    return get_origin(shape) is None and isinstance(shape, type) and issubclass(shape, BaseModel)
