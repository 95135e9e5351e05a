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


class _Correction(Struct, tag_field="action", kw_only=True):
    entity: Ref
    other: Ref | None = None
    note: str = ""


class RenameForm(_Correction, tag="rename"):
    name: str


class RetypeForm(_Correction, tag="retype"):
    type: str


class IgnoreForm(_Correction, tag="ignore"):
    pass


class MergeForm(_Correction, tag="merge"):
    other_survives: bool = False


class SplitForm(_Correction, tag="split"):
    names: list[str] = []
    documents: list[str] = []


class RejectForm(_Correction, tag="reject"):
    """The edge leads from `entity` to `other`."""

    type: str


Correction = RenameForm | RetypeForm | IgnoreForm | MergeForm | SplitForm | RejectForm


def add_corrections(app: FastAPI, store: Store) -> None:
    @app.post("/correct", response_class=JSONResponse)
    def correct(request: Request, body: Body) -> object:
        given: Correction = read(body, cast(Any, Correction))
        require_unchanged(store, filter(None, (given.entity, given.other)))
        return msgspec.to_builtins(_record(store, given, user_of(request).name))


def _record(store: Store, given: Correction, by: str | None) -> Recorded:
    id, note = given.entity.id, given.note
    match given:
        case RenameForm():
            return store.rename(id, given.name, by=by, note=note)
        case RetypeForm():
            return store.retype(id, given.type, by=by, note=note)
        case IgnoreForm():
            return store.ignore(id, by=by, note=note)
        case SplitForm() if given.names or given.documents:
            documents = [document_id(store, text) for text in given.documents]
            return store.split(id, names=given.names, documents=documents, by=by, note=note)
        case SplitForm():
            raise SameasError("Tick what to split off first.")
        case MergeForm(other=Ref(id=other)):
            survivor, other = (other, id) if given.other_survives else (id, other)
            return store.merge(survivor, other, by=by, note=note)
        case RejectForm(other=Ref(id=other)):
            return store.reject(id, given.type, other, by=by, note=note)
        case _:
            raise SameasError("Choose the other entity first.")
