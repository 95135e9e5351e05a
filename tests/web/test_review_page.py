"""Answering questions in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import fits_a_phone, press, told

pytestmark = pytest.mark.slow


@pytest.fixture
def store(project):
    project.ingest(a=r"[Ash] keeps the \<b>yard\</b>.", b="[Birch]", c="[Cedar]", d="[Damson]")
    project.store.propose("Ash", "Birch")
    return project.store


def asks(page, *names):
    expect(page.locator("#question h1 bdi")).to_have_text(list(names))
    expect(page.locator("[aria-busy]")).to_have_count(0)


def test_each_stale_answer_is_applied_or_explained(project, store, visit, page, window):
    other = window.new_page()

    def merged_in_another_tab():
        for tab in (page, other):
            visit("/", tab)
            asks(tab, "Ash", "Birch")
        press(other, "y", "is the same as")

    merged_in_another_tab()
    page.keyboard.press("r")
    page.keyboard.type("Rowan")
    press(page, "Enter", 'is called "Rowan"')
    assert store.show("Birch").name == "Rowan"
    press(page, "u", "Undone")
    assert store.show("Birch").name == "Ash"
    store.undo()
    press(other, "u", "had been undone already")

    merged_in_another_tab()
    press(page, "y", "stands already")
    press(page, "u", "nothing was undone")
    assert store.show("Birch").name == "Ash"
    store.undo()

    merged_in_another_tab()
    press(page, "Enter", 'have been merged, under the name "Ash"')
    store.undo()

    visit("/")
    asks(page, "Ash", "Birch")
    third = store.merge("Cedar", "Ash", by="tom").verdict
    page.keyboard.press("r")
    page.keyboard.type("Rowan")
    press(page, "Enter", f'"Ash" has been merged into "Cedar" (verdict {third}, by tom')
    asks(page, "Cedar", "Birch")
    expect(page.get_by_label("The name to keep")).to_have_value("Rowan")
    assert store.show("Birch").name == "Birch"

    store.ignore("Birch")
    press(page, "y", '"Birch" has been ignored')
    assert project.entities()["Cedar"] == {"Cedar", "Ash"}


@pytest.mark.sqlite_file
def test_answers_by_keyboard_and_their_history(project, store, visit, page):
    visit("/?document=a.md")
    asks(page, "Ash", "Birch")
    expect(page.locator(".connections")).to_contain_text("docs/a.md")
    expect(page.locator("blockquote", has_text="<b>yard</b>").locator("mark")).to_have_text("Ash")
    assert fits_a_phone(page)
    before = project.entities()

    page.reload()
    page.get_by_role("link", name="History").click()
    page.go_back()
    asks(page, "Ash", "Birch")
    assert len(store.log()) == 1

    for key, notice in [("Enter", "not the same"), ("s", "is skipped"), ("a", "is not")]:
        press(page, key, notice)
        assert project.entities() == before
        press(page, "u", "Undone")
    page.keyboard.press("w")
    page.keyboard.type("neighbours")
    press(page, "Enter", "is related to")
    assert store.wishes()[0].note == "neighbours"
    press(page, "u", "Undone")
    page.keyboard.press("2")
    press(page, "y", "is the same as")
    assert project.entities()["Birch"] == {"Ash", "Birch"}

    visit("/history")
    rows, merge = page.locator(".history > li"), store.log()[0]
    expect(rows.first).to_contain_text(f"{merge.id} · ida")
    expect(rows.filter(has_text="are not the same")).to_have_count(1)
    expect(rows.filter(has_text="is skipped")).to_have_count(1)
    assert fits_a_phone(page)
    page.get_by_role("button", name=f"Undo {merge.id}").press("Enter")
    told(page, "Undone")
    assert project.entities() == before


@pytest.mark.sqlite_file
def test_a_typed_name_is_kept_and_a_slow_double_click_answers_once(project, store, visit, page):
    store.propose("Cedar", "Damson")
    visit("/")
    asks(page, "Ash", "Birch")
    page.get_by_role("button", name="Same, renamed").click()
    page.keyboard.type("Rowan Wood")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    same = page.get_by_role("button", name="Same", exact=True)
    same.click()
    asks(page, "Cedar", "Damson")
    page.clock.run_for(800)
    same.click(force=True)
    page.clock.resume()
    press(page, "s", "is skipped")
    assert project.entities().keys() == {"Rowan Wood", "Cedar", "Damson"}

    page.keyboard.press("/")
    page.keyboard.type("rowan w")
    page.keyboard.press("Enter")
    expect(page.locator("td a").first).to_have_text("Rowan Wood")


@pytest.mark.sqlite_file
def test_a_wait_shows_that_work_goes_on(store, visit, page):
    held = []
    page.route("**/question?*", lambda route: held.append(route))
    visit("/")
    expect(page.locator("#busy")).to_have_text("Working…")
    held[0].continue_()
    asks(page, "Ash", "Birch")
    expect(page.locator("#busy")).to_be_empty()


@pytest.mark.sqlite_file
def test_like_questions_are_answered_together_and_undone_together(project, visit, page):
    firms = ["Ashby Mill", "Birtle Quay", "Corran Yard"]
    project.ingest(a=" ".join(f"[{firm}|org], [{firm} Depot|org]." for firm in firms))
    for firm in firms:
        project.store.propose(firm, f"{firm} Depot")
    visit("/")
    expect(page.locator(".offer")).to_contain_text('only one has "depot"')
    page.keyboard.press("b")
    assert fits_a_phone(page)
    page.get_by_role("button", name="All same").click()
    page.get_by_role("radiogroup", name="Corran Yard and").get_by_label("Not the same").check()
    press(page, "Enter", "Recorded")
    assert project.entities().keys() == {*firms, "Corran Yard Depot"}
    press(page, "u", "Undone")
    assert len(project.entities()) == 6


@pytest.mark.sqlite_file
def test_records_are_compared_column_by_column_under_their_ids(project, visit, page):
    streets = {"c1": "14 Quay", "c2": "9 Orchard"}
    rows = [
        {"id": id, "name": "John Smith", "street": s, "city": "Leeds"} for id, s in streets.items()
    ]
    project.store.propose(
        *(row["entity_id"] for row in project.store.resolve(rows, source="crm").rows)
    )
    visit("/")
    expect(page.locator(".record thead a")).to_have_text(["crm/#c1", "crm/#c2"])
    expect(page.locator("tr.agree")).to_contain_text(["John Smith", "Leeds"])
    expect(page.locator("tr.differ")).to_contain_text("9 Orchard")
    assert fits_a_phone(page)
    page.get_by_role("link", name="crm/#c2").click()
    expect(page.locator(".fields")).to_contain_text("9 Orchard")


@pytest.mark.sqlite_file
def test_a_near_miss_is_confirmed_before_it_merges_and_can_be_undone(project, visit, page):
    project.ingest(a="[doctor] and [violin] and [ferry] and [boat]")
    visit("/near-misses?entity=ferry")
    assert fits_a_phone(page)
    page.get_by_role("button", name="Merge ferry and boat").press("Enter")
    assert not project.store.log()
    page.get_by_role("dialog").get_by_label("boat").check()
    press(page, "Enter", "is the same as")
    assert project.entities()["boat"] == {"ferry", "boat"}
    press(page, "u", "Undone")
    assert len(project.entities()) == 4
