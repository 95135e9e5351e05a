"""Correcting an entity, and finding one's way from it, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.pipeline.test_graph_update import fact
from tests.web.browsing import MARKUP, fits_a_phone, press, told

pytestmark = pytest.mark.slow


@pytest.fixture
def store(project):
    project.ingest(
        a=f"[Ash|org] uses [Kiln]. [Ash|org] uses [\\{MARKUP}].",
        b="Here [ASH|org] stands.",
        c="[Ash|org] grows by [Birch|org].",
    )
    return project.store


def open_entity(visit, store, name, **options):
    visit(f"/entities/{store.show(name).id}", **options)


def type_in(page, key, text):
    page.keyboard.press(key)
    page.keyboard.type(text)


def test_each_correction_is_made_and_undone(project, store, visit, page):
    before, heading = project.export(), page.locator("h1")
    open_entity(visit, store, "Ash")

    def undo():
        assert store.log()[0].by == "ida"
        press(page, "u", "Undone")
        expect(heading).to_have_text("Ash organisation")
        assert project.export() == before

    type_in(page, "r", "Rowan")
    press(page, "Enter", 'is called "Rowan"')
    expect(heading).to_contain_text("Rowan")
    undo()

    type_in(page, "t", "product")
    press(page, "Enter", "has the type product")
    expect(heading).to_have_text("Ash product")
    undo()

    type_in(page, "m", "bir")
    page.get_by_role("radio", name="Birch").check()
    page.get_by_role("radio", name="the other entity").check()
    press(page, "Enter", "is the same as")
    expect(heading).to_contain_text("Birch")
    undo()

    page.locator("#names").get_by_label("ASH", exact=True).check()
    press(page, "Enter", "is not")
    assert store.show("ASH").documents == ["docs/b.md"]
    undo()

    page.locator("#sources").get_by_label("docs/c.md").check()
    press(page, "Enter", "in docs/c.md")
    expect(page.locator("#sources a")).to_have_text(["docs/a.md", "docs/b.md"])
    undo()

    page.get_by_role("button", name="Reject Ash USES Kiln").focus()
    press(page, "Enter", "is wrong")
    expect(page.locator("#relations .rows > li")).to_have_count(1)
    assert not store.show("Kiln").relations
    undo()

    type_in(page, "i", "a heading")
    press(page, "Enter", "is not an entity")
    expect(heading).to_have_text("3 entities")
    assert store.log()[0].note == "a heading"
    undo()
    expect(page.locator("#relations a", has_text=MARKUP)).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


def test_a_correction_to_an_entity_that_has_changed_is_refused(project, store, visit, page):
    open_entity(visit, store, "Ash")
    store.merge("Birch", "Ash")
    page.keyboard.press("i")
    press(page, "Enter", '"Ash" has been merged into "Birch". Nothing was recorded.')
    expect(page.locator("h1")).to_contain_text("Birch")
    assert "Birch" in project.entities()

    store.separate("Birch", "Kiln")
    type_in(page, "m", "kiln")
    page.get_by_role("radio", name="Kiln").check()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("contradicts")


@pytest.mark.sqlite_file
def test_a_hub_is_paged_with_totals_and_its_picture_grows(project, visit, page):
    spokes = [fact(f"d{n:02}", f"Hub USES S{n}") for n in range(40)]
    project.store.add([*spokes, fact("more", "Hub PART_OF Port", "Port PART_OF Town")])
    open_entity(visit, project.store, "Hub")
    for section, total in [("#relations", "42 relations"), ("#sources", "41 documents")]:
        seen, rows = set(), page.locator(f"{section} .rows > li")
        for first in (1, 16, 31):
            if first > 1:
                page.locator(section).get_by_role("link", name="Next").click()
            expect(page.locator(f"{section} .pager")).to_contain_text([f"{first}–"])
            seen.update(rows.all_inner_texts())
        expect(page.locator(f"{section} .pager")).to_contain_text(total)
        assert len(seen) == int(total.split()[0])
    page.get_by_role("link", name="PART_OF 2").click()
    expect(page.locator("#relations .rows > li")).to_have_count(2)

    picture = page.locator("entity-picture")
    expect(picture.get_by_role("list", name="Legend")).to_contain_text("inferred")
    for shown in (12, 24, 36):
        expect(picture).to_contain_text(f"{shown} of 42 neighbours")
        picture.get_by_role("button", name="Show more").click()
    expect(picture.locator("li.inferred")).to_contain_text("Town")
    picture.get_by_role("button", name="Neighbours of Port").click()
    beyond = picture.locator("li li").get_by_role("link")
    expect(beyond).to_have_text(["Town"])
    expect(picture.locator("svg g g")).to_have_count(43)
    assert fits_a_phone(page)
    beyond.click()
    expect(page.locator("h1")).to_contain_text("Town")


@pytest.mark.sqlite_file
def test_a_source_opens_at_the_name_with_every_name_marked(project, store, visit, page):
    filler = "".join(f"Line {n} says little of note.\n\n" for n in range(1200))
    project.ingest(d=f"[Kiln] first.\n\n{filler}So [Birch|org] met [Ash|org] \\{MARKUP}.")
    open_entity(visit, store, "Ash")
    page.locator("#sources").get_by_role("link", name="docs/d.md").click()
    expect(page.locator("#here")).to_have_text("Ash")
    expect(page.locator("#here")).to_be_in_viewport()
    expect(page.locator(".text a")).to_have_text(["Birch", "Ash"])
    expect(page.locator(".text")).to_contain_text(MARKUP)
    assert fits_a_phone(page)
    last = page.locator(".text").text_content()
    page.get_by_role("link", name="Previous").click()
    expect(page.locator(".text a")).to_have_text(["Kiln"])
    assert page.locator(".text").text_content() + last == store.document("d.md").text

    page.get_by_role("button", name="Split off").press("Enter")
    told(page, "in docs/d.md")
    assert sum(entity["name"] == "Ash" for entity in project.records("entities")) == 2


@pytest.mark.sqlite_file
def test_a_reader_sees_no_controls_and_a_wrong_address_gives_a_page(store, visit, page):
    open_entity(visit, store, "Ash", user="rex")
    expect(page.locator("header")).to_contain_text("read only")
    expect(page.locator("[data-post] button, [data-opens], main input")).to_have_count(0)
    for path in ("/nowhere", "/entities/none", "/document", "/document?id=none", "/answer"):
        assert visit(path).status == 404
        expect(page.locator("h1")).to_have_text("Not found")
    visit("/entities/Birtch")
    expect(page.get_by_role("link", name="Birch")).to_be_visible()
    page.get_by_role("link", name="entities", exact=True).click()
    expect(page.locator("h1")).to_have_text("4 entities")
    assert fits_a_phone(page)
