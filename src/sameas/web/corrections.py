"""The corrections that the entity page sends. Each names its entities as they were shown."""

from typing import Any, cast

import msgspec
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from msgspec import Struct

from sameas.api.browse import require_unchanged
from sameas.api.documents import document_id
from sameas.core.errors import SameasError
from sameas.graph.model import Ref
from sameas.library import Store
from sameas.pipeline.verdicts import Recorded
from sameas.web.rendering import Body, read
from sameas.web.users import user_of


class _Correction(Struct, tag=str.lower, tag_field="action", kw_only=True):
    entity: Ref
    other: Ref | None = None
    note: str = ""


class Rename(_Correction):
    name: str


class Retype(_Correction):
    type: str


class Ignore(_Correction):
    pass


class Merge(_Correction):
    other_survives: bool = False


class Split(_Correction):
    names: list[str] = []
    documents: list[str] = []


class Reject(_Correction):
    """The edge leads from `entity` to `other`."""

    type: str


Correction = Rename | Retype | Ignore | Merge | Split | Reject


def add_corrections(app: FastAPI, store: Store) -> None:
    @app.post("/correct", response_class=JSONResponse)
    def correct(request: Request, body: Body) -> object:
        given: Correction = read(body, cast(Any, Correction))
        require_unchanged(store, filter(None, (given.entity, given.other)))
        return msgspec.to_builtins(_record(store, given, user_of(request).name))


def _record(store: Store, given: Correction, by: str | None) -> Recorded:
    id, note = given.entity.id, given.note
    match given:
        case Rename():
            return store.rename(id, given.name, by=by, note=note)
        case Retype():
            return store.retype(id, given.type, by=by, note=note)
        case Ignore():
            return store.ignore(id, by=by, note=note)
        case Split() if given.names or given.documents:
            documents = [document_id(store, text) for text in given.documents]
            return store.split(id, names=given.names, documents=documents, by=by, note=note)
        case Split():
            raise SameasError("Tick what to split off first.")
        case Merge(other=Ref(id=other)):
            survivor, other = (other, id) if given.other_survives else (id, other)
            return store.merge(survivor, other, by=by, note=note)
        case Reject(other=Ref(id=other)):
            return store.reject(id, given.type, other, by=by, note=note)
        case _:
            raise SameasError("Choose the other entity first.")
