"""The two answer shapes as JSON Schema, within the subset that structured output accepts."""

from typing import Any, get_args

from lorelake_core.books.survey.index import AreaKind

Schema = dict[str, Any]


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _list(items: Schema, **limits: int) -> Schema:
    return {"type": "array", "items": items, **limits}


def _text() -> Schema:
    return {"type": "string"}


def _integer() -> Schema:
    return {"type": "integer"}


def _dungeons(**level_properties: Schema) -> Schema:
    level = _object(number=_integer(), **level_properties)
    return _list(_object(name=_text(), levels=_list(level, minItems=1)))


SURVEY_SCHEMA: Schema = _object(
    title=_text(),
    description=_text(),
    hooks=_list(_text()),
    town=_object(name=_text(), description=_text(), services=_list(_text())),
    dungeons=_dungeons(
        map_pages=_list(_integer()),
        areas=_list(
            _object(
                key=_text(),
                name=_text(),
                source_pages=_list(_integer()),
                kind={"type": "string", "enum": list(get_args(AreaKind))},
            )
        ),
    ),
    monster_names=_list(_text()),
)

CENSUS_SCHEMA: Schema = _object(dungeons=_dungeons(first_key=_text(), last_key=_text()))
