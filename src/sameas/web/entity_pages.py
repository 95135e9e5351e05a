"""The pages that list entities, show one, and show a document with its names marked."""

from functools import partial

from fastapi import FastAPI, Request

from sameas.api.browse import neighbourhood, sources_of, types_in
from sameas.api.entities import FoundEntity
from sameas.api.show import EntityView
from sameas.library import Store
from sameas.web.marked_text import first_named, parts_of
from sameas.web.paging import fetch_page, page_of
from sameas.web.picture import Branch, branches
from sameas.web.rendering import render

_ROWS, _IN_A_SECTION = 50, 15
_AROUND_CENTRE, _AROUND_OTHERS = 12, 6
_CANDIDATES = 6


def add_entity_pages(app: FastAPI, store: Store) -> None:
    def find(text: str, limit: int, offset: int) -> tuple[list[FoundEntity], int]:
        found = store.entities(text, limit=limit, offset=offset)
        return found.entities, found.total

    def around(view: EntityView) -> list[Branch]:
        return branches(view, neighbourhood(store, view.id))

    @app.get("/entities")
    def entities(request: Request, q: str = "") -> str:
        found = fetch_page(request, partial(find, q, _ROWS), _ROWS)
        return render(request, "entities", query=q, entities=found)

    @app.get("/entities/{id}")
    def entity(request: Request, id: str, relation: str = "") -> str:
        view = store.show(id, sentences=0)
        spellings = _spellings(view)
        relations = [found for found in view.relations if relation in ("", found.type)]
        documents = page_of(request, view.documents, _IN_A_SECTION, "documents")
        return render(
            request,
            "entity",
            entity=view,
            names=page_of(request, spellings, _IN_A_SECTION, "names"),
            has_several_names=sum(mentions > 0 for _, mentions, _ in spellings) > 1,
            relations=page_of(request, relations or view.relations, _IN_A_SECTION, "relations"),
            relation_type=relation if relations else "",
            documents=documents,
            sources=sources_of(store, view.id, documents.items),
            branches=page_of(request, around(view), _AROUND_CENTRE),
            types=types_in(store),
        )

    @app.get("/entities/{id}/branches")
    def more_branches(request: Request, id: str, parent: str = "") -> str:
        found = [b for b in around(store.show(id, sentences=0)) if b.entity.id != parent]
        size = _AROUND_OTHERS if parent else _AROUND_CENTRE
        return render(request, "branches", branches=page_of(request, found, size))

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
