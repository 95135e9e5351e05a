"""One entity for a thing that is in documents and in tables with different columns."""

from itertools import permutations

import pytest

from tests.pipeline.test_graph_update import counting_steps
from tests.samples import firms
from tests.support import Project

CRM = [
    {"name": "Harrowfen Mills Ltd", "phone": "01632 960441", "city": "Leeds"},
    {"name": "Kestrava GmbH", "phone": "01632 960872", "city": "Graz"},
]
ACCOUNTS = [
    {"Supplier": "HARROWFEN MILLS LIMITED", "VAT": "GB123456789"},
    {"Supplier": "Orlund Steel", "VAT": "GB555000111"},
]
NOTE = "[Harrowfen Mills|organisation] uses [Weir Gauge|product]."


def ids(project, rows, source, **options):
    return [row["entity_id"] for row in project.store.resolve(rows, source=source, **options).rows]


def asked(project):
    """The reasons of each question, by the ids of its sides."""
    questions = project.store.questions(50, floor=1)
    return {frozenset((q.left.id, q.right.id)): " ".join(q.reasons) for q in questions}


def id_in_text(project, spelling):
    (id,) = {
        m["entity_id"]
        for m in project.records("mentions")
        if m["document"].startswith("docs/") and m["name"] == spelling
    }
    return id


@pytest.mark.sqlite_file
@pytest.mark.parametrize("order", ["".join(order) for order in permutations("dca")])
def test_a_firm_in_a_document_and_two_tables_is_one_entity(project, order):
    steps = {
        "d": lambda: project.ingest(note=NOTE),
        "c": lambda: ids(project, CRM, "crm"),
        "a": lambda: ids(project, ACCOUNTS, "accounts"),
    }
    for step in order:
        steps[step]()
    shown = project.store.show("Harrowfen Mills")
    assert sorted(id.partition("/")[0] for id in shown.documents) == ["accounts", "crm", "docs"]
    assert (len(project.entities()), asked(project)) == (4, {})
    first, *_ = project.store.explain("Harrowfen Mills", "Harrowfen Mills Ltd").steps
    assert first.reasons[0].why.startswith("one name in two sources")
    assert project.store.verify().identical


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([{"name": "Harrowfen Mills Ltd", "list": it} for it in "ab"], {"unique_within": "list"}),
        ([{"name": "Harrowfen Mills", "note": it} for it in "ab"], {"ignore": ["note"]}),
        (["Harrowfen Mills"], {}),
    ],
    ids=["unique-within", "names-only", "bare"],
)
@pytest.mark.sqlite_file
def test_rows_that_offer_only_a_name_join_too(project, rows, options):
    own = ids(project, rows, "list", **options)
    project.ingest(note=NOTE)
    assert {*own, id_in_text(project, "Harrowfen Mills")} == {ids(project, CRM, "crm")[0]}


def test_a_name_that_fits_several_rows_is_asked_about(project):
    twins = [CRM[0] | {"list": "a"}, CRM[0] | {"list": "a", "city": "York", "phone": "0190 44512"}]
    one, other = ids(project, twins, "crm", unique_within="list")
    assert asked(project) == {}
    project.ingest(note=NOTE)
    name = id_in_text(project, "Harrowfen Mills")
    assert set(asked(project)) == {frozenset((name, one)), frozenset((name, other))}
    assert all("several rows" in why for why in asked(project).values())
    assert "one name in two sources" in project.store.explain(name, one).steps[0].reasons[0].why
    assert project.store.verify().identical

    supplier, _ = ids(project, ACCOUNTS, "accounts")
    assert supplier not in (one, other)
    assert {frozenset((supplier, one)), frozenset((supplier, other))} <= set(asked(project))
    project.store.merge(one, name)
    assert frozenset((name, one)) not in asked(project)
    assert project.store.verify().identical


def people(headings, *rows):
    return [dict(zip(headings.split(), row.split(", "), strict=True)) for row in rows]


STAFF = people(
    "name dob email",
    "John Smith, 1970-03-04, js@example.org",
    "Wei Zhang, 1981-11-23, wz@example.org",
    "Martha Quill, 1964-07-19, mq@example.org",
)


@pytest.mark.sqlite_file
def test_people_join_by_the_columns_that_two_tables_share_under_other_headings(project):
    members = people(
        "Forename Surname Born Mail",
        "John, Smith, 17/09/1992, smithy@example.com",
        "Wei, Zhang, 23/11/1981, WZ@example.org",
        "Marta, Quill, 19/07/1964, mq@example.org",
    )
    staff, members = ids(project, STAFF, "staff"), ids(project, members, "members")
    assert [one == other for one, other in zip(staff, members, strict=True)] == [False, True, True]
    assert project.store.verify().identical


@pytest.mark.sqlite_file
def test_a_persons_name_alone_is_asked_about(project):
    callers = people("name phone", "Wei Zhang, 01632 960441", "Walter Tamm, 01632 960872")
    staff, callers = ids(project, STAFF, "staff"), ids(project, callers, "callers")
    project.ingest(note="[John Smith|person] called.")
    pairs = (staff[1], callers[0]), (staff[0], id_in_text(project, "John Smith"))
    assert set(asked(project)) == set(map(frozenset, pairs))
    assert all("people share names" in why for why in asked(project).values())


@pytest.mark.sqlite_file
@pytest.mark.parametrize(
    ("other", "is_asked"),
    [
        ({"Company": "Harrowfen Mills Ltd", "vat_number": "GB987650042"}, True),
        ({"Company": "Harrowfen Mills GmbH", "vat_number": ""}, False),
    ],
    ids=["another-number", "another-legal-form"],
)
def test_firms_that_something_tells_apart_are_not_joined(project, other, is_asked):
    ours = ids(project, ACCOUNTS, "accounts")[0]
    theirs = ids(project, [other, {"Company": "Ash Ltd", "vat_number": "GB200300417"}], "new")[0]
    assert ours != theirs
    assert (frozenset((ours, theirs)) in asked(project)) == is_asked


@pytest.mark.sqlite_file
def test_identifiers_are_compared_under_unlike_headings_if_they_share_a_value(project):
    renamed = [
        {"Company": "Orlund Steelworks", "Tax ID": "GB 555000111"},
        {"Company": "Ash Ltd", "Tax ID": "GB200300417"},
    ]
    assert ids(project, ACCOUNTS, "accounts")[1] == ids(project, renamed, "new")[0]


@pytest.mark.sqlite_file
def test_entities_that_exist_already_are_asked_about_and_never_merged(project, monkeypatch):
    with monkeypatch.context() as release:
        release.setattr("sameas.matching.across.joining.AcrossSources.join", lambda *_: [])
        project.ingest(note=NOTE)
        before = ids(project, CRM, "crm")[0], ids(project, ACCOUNTS, "accounts")[0]
    three = {*before, id_in_text(project, "Harrowfen Mills")}
    edited = [CRM[0] | {"city": "York"}, CRM[1], {"name": "Ash", "phone": "", "city": "Oslo"}]
    assert ids(project, edited, "crm")[0] == before[0]
    assert set(asked(project)) == set(map(frozenset, permutations(three, 2)))
    assert len(asked(project)) == 3


def test_purging_the_row_that_named_an_entity_leaves_the_document_its_entity(project):
    id = ids(project, [row | {"id": str(n)} for n, row in enumerate(CRM)], "crm")[0]
    project.ingest(note=NOTE)
    project.store.purge("crm/#0")
    assert project.store.show(id).name == "Harrowfen Mills"
    assert "Mills Ltd" not in project.ledger().read_text()
    assert project.store.verify().identical


def test_a_document_beside_a_table_costs_the_same_whatever_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr("sameas.api.review.questions._FEW_ENTITIES", 0)

    def cost(size):
        project = Project(tmp_path / str(size))
        weir = {"name": "Weir Ltd", "phone": "0190 44512", "street": "2 Quay St"}
        row = ids(project, [*firms(size), weir], "crm")[-1]
        project.ingest(first="The store takes up the extractor, which is a new setting.")
        asked(project)
        with counting_steps() as steps:
            project.ingest(note="[Weir|organisation] grew.")
            asked(project)
        assert id_in_text(project, "Weir") == row
        return len(steps)

    assert cost(600) <= 1.2 * cost(60)
