"""One library function, with what a server adds: checked arguments, an author and paging."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, getdoc, signature
from typing import Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from sameas.api.documents import document_id
from sameas.core.errors import SameasError
from sameas.library import Store
from sameas.operations.arguments import MOST_ITEMS, Argument, arguments_of

_PAGE = 20


class Paging(Struct, frozen=True):
    """Which part of each list an answer holds."""

    offset: int
    limit: int
    totals: dict[str, int | None]
    """The whole length of each list. Null while it is not known, as for open questions."""
    next_offset: int | None
    """Where the next page starts. Null on the last."""


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    """It takes the store first. Its name, docstring and types are the operation's."""
    writes: bool = False
    paged: tuple[str, ...] = ()
    """The lists in its result that are cut into pages. A bare list is given this name."""
    replaced: Mapping[str, Argument] = field(default_factory=dict[str, Argument])
    """The parameters that have a narrower type or another default on a server."""
    then: Callable[..., Struct] | None = None
    """Makes the answer from the store, the result and the arguments, where that is not a struct."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return "\n\n".join(getdoc(each) or "" for each in (self.function, self.then) if each)

    @property
    def result(self) -> Any:
        return get_type_hints(self.then or self.function)["return"]

    @cached_property
    def arguments(self) -> type[Struct]:
        found = arguments_of(self.function, self.replaced)
        if self.paged:
            # A ranking is worked out as far as the page's end, so its depth has a bound.
            deepest = MOST_ITEMS if "limit" in found and "offset" not in found else 10**9
            limit = Meta(ge=1, le=MOST_ITEMS, description="The most items in a list.")
            offset = Meta(ge=0, le=deepest, description="How many items of a list to pass over.")
            size = found["limit"].default if "limit" in found else _PAGE
            found["limit"] = Argument(Annotated[int, limit], size)
            found["offset"] = Argument(Annotated[int, offset], 0)
        fields = [
            (name, type) if default is Parameter.empty else (name, type, default)
            for name, (type, default) in found.items()
        ]
        title = f"{self.name.title().replace('_', '')}Arguments"
        return msgspec.defstruct(title, fields, kw_only=True, forbid_unknown_fields=True)

    def parse(self, given: object, *, from_text: bool = False) -> dict[str, Any]:
        """Check the arguments. With `from_text`, numbers and booleans come as strings."""
        try:
            return asdict(msgspec.convert(given, self.arguments, strict=not from_text))
        except msgspec.ValidationError as error:
            known = ", ".join(self.arguments.__struct_fields__)
            cause = str(error).replace("`$.", "`")[:300]
            raise SameasError(f"{cause}. `{self.name}` takes: {known}.") from None

    def call(self, store: Store, arguments: Mapping[str, Any], by: str | None) -> dict[str, Any]:
        """The answer as JSON's types. `by` signs whatever is recorded."""
        given = _with_document_ids(store, arguments)
        if "by" in self._parameters:
            given["by"] = by
        if self.paged:
            return msgspec.to_builtins(self._page(store, **given))
        result = self.function(store, **given)
        return msgspec.to_builtins(self.then(store, result, **given) if self.then else result)

    @cached_property
    def _parameters(self) -> set[str]:
        return set(signature(self.function).parameters)

    def _page(self, store: Store, *, limit: int, offset: int, **given: Any) -> dict[str, Any]:
        start, end, total_known = offset, offset + limit, True
        if "offset" in self._parameters:
            start, given = 0, given | {"limit": limit, "offset": offset}
        elif "limit" in self._parameters:
            total_known, given = False, given | {"limit": end + 1}
        result = self.function(store, **given)
        fields = asdict(result) if isinstance(result, Struct) else {self.paged[0]: result}
        totals: dict[str, int | None] = {}
        for name in self.paged:
            found = fields[name]
            totals[name] = fields.get(
                "total", len(found) if total_known or len(found) <= end else None
            )
            fields[name] = found[start : start + limit]
        is_last = all(total is not None and total <= end for total in totals.values())
        return fields | {"page": Paging(offset, limit, totals, None if is_last else end)}


def _with_document_ids(store: Store, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The library takes a file's path for a document too. A client must not reach the disk so."""
    given = dict(arguments)
    if isinstance(text := given.get("document"), str):
        given["document"] = document_id(store, text)
    if texts := given.get("documents"):
        given["documents"] = [document_id(store, t) if isinstance(t, str) else t for t in texts]
    return given
