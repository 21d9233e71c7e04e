"""For the routes that are too hot for serializers, and read and write msgspec structs instead."""

from typing import Any, TypeVar

import msgspec

from annotator.errors import InputError

Body = TypeVar("Body")


def converted(data: Any, kind: type[Body]) -> Body:
    try:
        # Through JSON again, which refuses the halves of characters that no database can store.
        return msgspec.json.decode(msgspec.json.encode(data), type=kind)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise InputError(str(error)) from error


def schema_of(kind: type) -> dict[str, Any]:
    """The struct's JSON Schema, whole in one place and in the dialect of OpenAPI 3.0."""
    (root,), parts = msgspec.json.schema_components([kind], ref_template="{name}")

    def plain(schema: dict[str, Any]) -> dict[str, Any]:
        schema = dict(schema)
        if "$ref" in schema:
            return plain(parts[schema.pop("$ref")] | schema)
        if "anyOf" in schema:
            (only,) = (option for option in schema.pop("anyOf") if option != {"type": "null"})
            return plain(only | schema) | {"nullable": True}
        if "prefixItems" in schema:
            schema["items"] = {"anyOf": [plain(item) for item in schema.pop("prefixItems")]}
        elif "items" in schema:
            schema["items"] = plain(schema["items"])
        if "properties" in schema:
            schema["properties"] = {name: plain(inner) for name, inner in schema["properties"].items()}
        if "pattern" in schema:
            schema["pattern"] = schema["pattern"].replace(r"\Z", "$")
        return {key: value for key, value in schema.items() if key != "default" and value != []} or {"nullable": True}

    return plain(root)
