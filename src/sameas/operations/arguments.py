"""What a client may give to a library function, derived from the function's signature."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from inspect import Parameter, signature
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from msgspec import Meta

from sameas.api.search import LONGEST_QUERY
from sameas.core.evidence import Name

MOST_ITEMS = 1000

# Another `floor` would have the stored questions made anew, for everybody.
_NEVER_GIVEN = ("store", "by", "progress", "floor")
_MEANINGS = {
    **dict.fromkeys(("entity", "survivor", "one", "other", "left", "right"), "An id or a name."),
    "dense": "Also match by meaning, with a small embedding model.",
    "rerank": "Have a second model read the best passages. It is slower.",
    "shared_sentences": "Also follow names that share a sentence. Those are not relations.",
    "filter": "Use only the documents that pass this.",
    "note": "Why, for the log.",
}
_RANGES = {"depth": (1, 4), "sentences": (0, 200)}


class Argument(NamedTuple):
    type: Any
    default: Any = Parameter.empty


def arguments_of(
    function: Callable[..., object], replaced: Mapping[str, Argument]
) -> dict[str, Argument]:
    """Its parameters in types that JSON has, each within bounds."""
    found: dict[str, Argument] = {}
    for name, parameter in signature(function, eval_str=True).parameters.items():
        if name not in (*replaced, *_NEVER_GIVEN) and parameter.kind is not Parameter.VAR_KEYWORD:
            type = _as_json(name, parameter.annotation)
            default = parameter.default
            found[name] = Argument(
                Annotated[type, Meta(description=_MEANINGS[name])] if name in _MEANINGS else type,
                [] if default == () else default,
            )
    return {**found, **replaced}


def _as_json(name: str, annotation: Any) -> Any:
    origin, members = get_origin(annotation), get_args(annotation)
    if annotation is Path:
        raise TypeError(f"`{name}` is a path, and no client may name the server's files")
    if origin in (Union, UnionType):
        choices = (_as_json(name, member) for member in members if member is not Name)
        return reduce(lambda union, choice: union | choice, choices)
    if origin in (Iterable, Sequence, list):
        return Annotated[list[_as_json(name, members[0])], Meta(max_length=MOST_ITEMS)]
    if annotation is str:
        return Annotated[str, Meta(max_length=LONGEST_QUERY)]
    if annotation in (int, float):
        least, most = _RANGES.get(name, (0, 10**9))
        return Annotated[annotation, Meta(ge=least, le=most)]
    return annotation
