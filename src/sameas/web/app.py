"""The routes."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import Struct

from sameas.api.browse import matching_entities, neighbourhood
from sameas.api.review.cards import cards
from sameas.api.review.questions import AT_A_TIME, Question, next_questions
from sameas.core.errors import SameasError
from sameas.library import Store
from sameas.web.picture import lay_out
from sameas.web.users import user_of

T = TypeVar("T")

_templates = Environment(
    loader=PackageLoader("sameas.web"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_templates.filters["json"] = lambda value: msgspec.json.encode(value).decode()


class Answered(Struct):
    question: Question
    reply: str
    second_survives: bool = False
    name: str | None = None
    note: str = ""


class Undone(Struct):
    verdict: str


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]


def _render(template: str, **values: object) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def _read(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SameasError(f"The request is malformed: {error}. Reload the page.") from error


def _refused(request: Request, error: SameasError) -> Response:
    if request.method == "POST":
        return JSONResponse({"error": str(error)}, 409)
    return HTMLResponse(_render("refused", message=str(error)), 404)


def create_pages(store: Store) -> FastAPI:
    app = FastAPI(openapi_url=None, default_response_class=HTMLResponse)
    app.exception_handler(SameasError)(_refused)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    @app.get("/")
    def review(document: str | None = None) -> str:
        connections = store.connections(document) if document else None
        return _render("review", connections=connections, at_a_time=AT_A_TIME)

    @app.get("/question")
    def question(document: str | None = None, again: bool = False, skip: int = 0) -> str:
        """The best open question. With `again` a "no" leaves one open, so `skip` passes it."""
        found = next_questions(store, skip + 1, document=document, again=again)[skip:]
        best = found[0] if found else None
        return _render("question", question=best, cards=best and cards(store, best))

    @app.post("/answer", response_class=JSONResponse)
    def answer(request: Request, body: Body) -> object:
        given, by = _read(body, Answered), user_of(request).name
        asked = given.question.turned() if given.second_survives else given.question
        recorded = store.answer(asked, given.reply, name=given.name, by=by, note=given.note)
        return msgspec.to_builtins(recorded)

    @app.post("/undo", response_class=JSONResponse)
    def undo(request: Request, body: Body) -> object:
        by = user_of(request).name
        return msgspec.to_builtins(store.undo(_read(body, Undone).verdict, by=by))

    @app.get("/entities")
    def entities(q: str = "") -> str:
        return _render("entities", query=q, entities=matching_entities(store, q))

    @app.get("/entities/{id}")
    def entity(id: str) -> str:
        view = store.show(id, sentences=30)
        return _render("entity", entity=view, spokes=lay_out(view, neighbourhood(store, view.id)))

    @app.get("/near-misses")
    def near_misses(entity: str | None = None) -> str:
        return _render("near_misses", misses=store.near_misses(entity))

    @app.get("/history")
    def history() -> str:
        return _render("history", acts=store.log())

    return app
