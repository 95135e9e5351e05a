"""The pages that list entities, show one, and show a document with its names marked."""

from collections import Counter
from functools import partial
from typing import Any

from fastapi import FastAPI, Request

from sameas.api.browse import in_full, neighbourhood, outline, refs_of, sources_of, types_in
from sameas.api.entities import FoundEntity
from sameas.api.show import EntityView
from sameas.graph.model import Edge
from sameas.library import Store
from sameas.web.marked_text import first_named, parts_of
from sameas.web.paging import fetch_page, page_of
from sameas.web.picture import branches
from sameas.web.rendering import render

_ROWS, _IN_A_SECTION = 50, 15
_AROUND_CENTRE, _AROUND_OTHERS = 12, 6
_CANDIDATES = 6


def add_entity_pages(app: FastAPI, store: Store) -> None:
    def find(text: str, limit: int, offset: int) -> tuple[list[FoundEntity], int]:
        found = store.entities(text, limit=limit, offset=offset)
        return found.entities, found.total

    def picture(request: Request, id: str, edges: list[Edge], parent: str = "") -> dict[str, Any]:
        """One page of an entity's neighbours, less the `parent` that it was reached from."""
        nearby = (entity.id for entity in neighbourhood(store, id))
        found = [branch for branch in branches(id, edges, nearby) if branch.id != parent]
        page = page_of(request, found, _AROUND_OTHERS if parent else _AROUND_CENTRE)
        return {"branches": page, "neighbours": refs_of(store, (each.id for each in page.items))}

    @app.get("/entities")
    def entities(request: Request, q: str = "") -> str:
        found = fetch_page(request, partial(find, q, _ROWS), _ROWS)
        return render(request, "entities", query=q, entities=found)

    @app.get("/entities/{id}")
    def entity(request: Request, id: str, relation: str = "") -> str:
        view, edges = outline(store, id)
        spellings = _spellings(view)
        chosen = [edge for edge in edges if relation in ("", edge.type)]
        page = page_of(request, chosen or edges, _IN_A_SECTION, "relations")
        documents = page_of(request, view.documents, _IN_A_SECTION, "documents")
        return render(
            request,
            "entity",
            entity=view,
            names=page_of(request, spellings, _IN_A_SECTION, "names"),
            has_several_names=sum(mentions > 0 for _, mentions, _ in spellings) > 1,
            edges=page,
            relations=in_full(store, page.items),
            relation_types=Counter(edge.type for edge in edges),
            relation_type=relation if chosen else "",
            documents=documents,
            sources=sources_of(store, view.id, documents.items),
            types=types_in(store),
            **picture(request, view.id, edges),
        )

    @app.get("/entities/{id}/branches")
    def more_branches(request: Request, id: str, parent: str = "") -> str:
        view, edges = outline(store, id)
        return render(request, "branches", **picture(request, view.id, edges, parent))

    @app.get("/entities/{id}/candidates")
    def candidates(request: Request, id: str, q: str) -> str:
        """The entities to choose from in a merge."""
        found, total = find(q, _CANDIDATES, 0)
        others = [entity for entity in found if entity.id != id]
        return render(request, "candidates", found=others, left_out=total - len(found))

    @app.get("/document")
    def document(request: Request, id: str, entity: str = "", at: int = 0) -> str:
        """Opens at the entity's first name from the offset `at` on."""
        text = store.document(id)
        parts = parts_of(text, entity)
        number, here = first_named(parts, entity, at)
        named = sorted(text.entities, key=lambda each: (-len(each.places), each.entity.name))
        return render(
            request,
            "document",
            document=text,
            text=page_of(request, parts, 1, "part", number),
            here=here,
            named=page_of(request, named, 2 * _IN_A_SECTION, "entities"),
            picked=next((each.entity for each in named if each.entity.id == entity), None),
        )


def _spellings(view: EntityView) -> list[tuple[str, int, str]]:
    """Each spelling, with its mentions and why it belongs to the entity."""
    found: dict[str, tuple[str, int, str]] = {}
    for use in view.names:
        spelling = use.name.spelling
        if use.mentions or spelling in (view.name, *view.aliases):
            _, mentions, why = found.get(spelling, (spelling, 0, use.why))
            found[spelling] = spelling, mentions + use.mentions, why
    return list(found.values())
