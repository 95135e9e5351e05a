"""The application: each store's pages and API, behind one guard."""

from collections.abc import Mapping

from fastapi import FastAPI

from sameas.library import Store
from sameas.web.app import create_pages
from sameas.web.guard import Gate


def create_app(stores: Mapping[str, Store], gate: Gate) -> FastAPI:
    """One store is served at the root, and each of several under /stores/NAME."""
    app = FastAPI(openapi_url=None)
    app.middleware("http")(gate.check)
    for name, store in stores.items():
        app.mount(f"/stores/{name}" if len(stores) > 1 else "", create_pages(store))
    return app
