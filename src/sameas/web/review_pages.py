"""The pages for questions, near misses and the history of verdicts."""

from typing import Annotated

import msgspec
from fastapi import FastAPI, Query, Request
from fastapi.responses import JSONResponse
from msgspec import Struct

from sameas.api.documents import document_id
from sameas.api.review.cards import cards
from sameas.api.review.questions import AT_A_TIME, Question, next_questions
from sameas.library import Store
from sameas.web.paging import page_of
from sameas.web.rendering import Body, read, render
from sameas.web.users import user_of

_ROWS = 50
_Count = Annotated[int, Query(ge=0, le=10**9)]


class Answered(Struct):
    question: Question
    reply: str
    second_survives: bool = False
    name: str | None = None
    note: str = ""


class Undone(Struct):
    verdict: str


def add_review_pages(app: FastAPI, store: Store) -> None:
    def meant(document: str | None) -> str | None:
        return document_id(store, document) if document else None

    def asking(request: Request, question: Question | None) -> str:
        both = question and cards(store, question)
        return render(request, "question", question=question, cards=both)

    @app.get("/")
    def review(request: Request, document: str | None = None) -> str:
        connections = store.connections(id) if (id := meant(document)) else None
        return render(request, "review", connections=connections, at_a_time=AT_A_TIME)

    @app.get("/question")
    def question(
        request: Request, document: str | None = None, again: bool = False, skip: _Count = 0
    ) -> str:
        """The best open question. With `again` a "no" leaves one open, so `skip` passes it."""
        found = next_questions(store, skip + 1, document=meant(document), again=again)[skip:]
        return asking(request, found[0] if found else None)

    @app.post("/question")
    def question_again(request: Request, body: Body) -> str:
        return asking(request, read(body, Question))

    @app.post("/answer", response_class=JSONResponse)
    def answer(request: Request, body: Body) -> object:
        given, by = read(body, Answered), user_of(request).name
        asked = given.question.turned() if given.second_survives else given.question
        recorded = store.answer(asked, given.reply, name=given.name, by=by, note=given.note)
        return msgspec.to_builtins(recorded)

    @app.post("/batch")
    def batch(
        request: Request, body: Body, document: str | None = None, again: bool = False
    ) -> str:
        """Nothing, unless other questions are like the one that is given."""
        found = store.batch(read(body, Question), document=meant(document), again=again)
        if len(found.questions) < 2:
            return ""
        pairs = [(question, cards(store, question)) for question in found.questions]
        return render(request, "batch", difference=found.difference, pairs=pairs)

    @app.post("/answer-batch", response_class=JSONResponse)
    def answer_batch(request: Request, body: Body) -> object:
        replies = read(body, list[tuple[Question, str]])
        return msgspec.to_builtins(store.answer_batch(replies, by=user_of(request).name))

    @app.post("/undo", response_class=JSONResponse)
    def undo(request: Request, body: Body) -> object:
        by = user_of(request).name
        return msgspec.to_builtins(store.undo(read(body, Undone).verdict, by=by))

    @app.get("/near-misses")
    def near_misses(request: Request, entity: str | None = None, limit: _Count = _ROWS) -> str:
        found = store.near_misses(entity, limit=limit + 1)
        more = limit + _ROWS if len(found) > limit else 0
        return render(request, "near_misses", misses=found[:limit], entity=entity, more=more)

    @app.get("/history")
    def history(request: Request, entity: str | None = None) -> str:
        acts = page_of(request, store.log(entity or None), _ROWS)
        about = store.show(entity, sentences=0) if entity else None
        return render(request, "history", acts=acts, entity=about)
