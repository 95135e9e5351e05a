"""One store's pages."""

from pathlib import Path

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from sameas.api.review.staleness import OutOfDate
from sameas.core.errors import SameasError, Stale
from sameas.library import Store
from sameas.pipeline.find import AmbiguousName, UnknownEntity
from sameas.web.corrections import add_corrections
from sameas.web.entity_pages import add_entity_pages
from sameas.web.rendering import render
from sameas.web.review_pages import add_review_pages


def create_pages(store: Store) -> FastAPI:
    app = FastAPI(openapi_url=None, default_response_class=HTMLResponse)
    app.exception_handler(SameasError)(_refused)
    app.exception_handler(HTTPException)(_no_such_page)
    app.exception_handler(RequestValidationError)(_no_such_page)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    add_review_pages(app, store)
    add_entity_pages(app, store)
    add_corrections(app, store)
    return app


def _refused(request: Request, error: SameasError) -> Response:
    if request.method != "POST":
        near = error.suggestions if isinstance(error, UnknownEntity | AmbiguousName) else []
        message = str(error).partition("\n")[0] if near else str(error)  # It lists them too.
        return HTMLResponse(render(request, "refused", message=message, suggestions=near), 404)
    again = msgspec.to_builtins(error.question) if isinstance(error, OutOfDate) else None
    refusal = {"error": str(error), "stale": isinstance(error, Stale), "question": again}
    return JSONResponse(refusal, 409)


def _no_such_page(request: Request, _: Exception) -> Response:
    if isinstance(request.scope.get("endpoint"), StaticFiles):
        return PlainTextResponse("No file has this address.", 404)
    return HTMLResponse(render(request, "refused", message="No page has this address."), 404)
