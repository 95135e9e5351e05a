"""The OpenAPI description of a store's routes, derived from the operations."""

from functools import cache
from importlib.metadata import version

from msgspec import Struct

from sameas.api.review.questions import Question
from sameas.export.feed import Change, EdgeUpsert, EntityUpsert, PassageUpsert
from sameas.graph.model import Ref
from sameas.operations.catalogue import OPERATIONS
from sameas.operations.json_schema import JsonSchema, inlined_schema, schemas_of
from sameas.operations.operation import Operation, Paging
from sameas.web.guard import LARGEST_BODY

_SCHEMAS = "#/components/schemas/"
_LINES = PassageUpsert, EntityUpsert, EdgeUpsert, Change
_REFUSALS = {
    "400": "An argument is missing, unknown or out of range.",
    "401": "The token is missing or unknown.",
    "403": "The token may only read, or does not open this store.",
    "404": "There is no such entity, document or verdict.",
    "409": "A name fits several entities, a verdict contradicts another, or a question is stale.",
    "413": f"The body is over {LARGEST_BODY:,} bytes.",
    "503": "The store or a model cannot be reached just now.",
}
_ABOUT = (
    "Each route is the method of that name in the Python library. What only reads takes its "
    "arguments in the URL of a GET, or as JSON in a POST. What writes takes a POST, from a token "
    "that may write, and the token's name is the author."
)


class Refusal(Struct):
    error: str
    """The cause, and what to do about it."""
    suggestions: list[Ref] = []
    """The entities that an unknown or ambiguous name may mean."""
    question: Question | None = None
    """A stale question, as it stands now."""


@cache
def openapi() -> JsonSchema:
    types = [kind for each in OPERATIONS for kind in (each.arguments, each.result)]
    schemas, definitions = schemas_of([*types, Paging, Refusal, *_LINES], _SCHEMAS)
    # A line of the feed is declared as the base class, which is all that a delete has.
    lines = [{"$ref": _SCHEMAS + line.__name__} for line in _LINES]
    definitions["Feed"]["properties"]["changes"]["items"] = {"anyOf": lines}
    routes = zip(OPERATIONS, schemas[::2], schemas[1::2], strict=False)
    refusal = _content({"$ref": _SCHEMAS + "Refusal"})
    return {
        "openapi": "3.1.0",
        "info": {"title": "sameas", "version": version("sameas"), "description": _ABOUT},
        "tags": [{"name": name} for name in ("Read", "Write", "Read by POST")],
        "security": [{"token": []}],
        "paths": {f"/api/{each.name}": _methods(each, *pair) for each, *pair in routes},
        "components": {
            "schemas": definitions,
            "responses": {code: {"description": why} | refusal for code, why in _REFUSALS.items()},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _methods(operation: Operation, arguments: JsonSchema, result: JsonSchema) -> JsonSchema:
    if operation.paged:
        own = {"page": {"$ref": _SCHEMAS + "Paging"}}
        own |= {} if "$ref" in result else {operation.paged[0]: result}
        page = {"type": "object", "properties": own, "required": list(own)}
        result = {"allOf": [result, page]} if "$ref" in result else page
    summary, _, description = operation.description.partition("\n\n")
    shared = {
        "summary": " ".join(summary.split()),
        "description": description,
        "responses": {"200": {"description": "The answer."} | _content(result)}
        | {code: {"$ref": f"#/components/responses/{code}"} for code in _REFUSALS},
    }
    post = shared | {"requestBody": {"required": True} | _content(arguments)}
    if operation.writes:
        return {"post": post | {"operationId": operation.name, "tags": ["Write"]}}
    parameters = _in_query(inlined_schema(operation.arguments))
    return {
        "get": shared | {"operationId": operation.name, "tags": ["Read"], "parameters": parameters},
        "post": post | {"operationId": f"{operation.name}_by_post", "tags": ["Read by POST"]},
    }


def _in_query(arguments: JsonSchema) -> list[JsonSchema]:
    properties: dict[str, JsonSchema] = dict(arguments["properties"])
    if "filter" in properties:
        properties |= _simplest(properties.pop("filter"))["properties"]
        conditions = {"type": "array", "items": {"type": "string", "pattern": ".=."}}
        about = f"Each is KEY=VALUE. {properties['where']['description']}"
        properties["where"] = conditions | {"description": about}
    return [
        {
            "name": name,
            "in": "query",
            "required": name in arguments["required"],
            "description": schema.get("description", ""),
            "schema": _simplest(schema),
        }
        for name, schema in properties.items()
    ]


def _simplest(schema: JsonSchema) -> JsonSchema:
    """A URL has no null, and does not tell a value from a list of one, or a number from text."""
    choices = [choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    order = ["array", "string"]
    ranked = (choice for type in order for choice in choices if choice.get("type") == type)
    return next(ranked, choices[0]) if choices else schema


def _content(schema: JsonSchema) -> JsonSchema:
    return {"content": {"application/json": {"schema": schema}}}
