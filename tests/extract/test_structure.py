"""What structure adds to one document. Names in [brackets] are the extractor's own finds."""

import pytest

from sameas.core.settings import Settings
from sameas.extract.structure import Structure
from sameas.schema.parsing import parse_schema
from sameas.sources.files.work import Input, Raw, Work
from tests.support import Structured

NYGARD = "# {}\n\n## Status\n\n{}\n\n## Context\n\n[Cron] is old.\n\n## Decision\n\n{}\n"


def read(text, path="docs/page.md", extractor=None):
    extractor = extractor or Structured()
    given = Input(Raw(text.encode(), "markdown"), structure=Structure.of(extractor, path))
    evidence = Work(extractor, Settings().redact)(given)
    for mention in evidence.mentions:
        if mention.start is not None:
            assert evidence.content.text[mention.start : mention.end] == mention.spelling
    return evidence


def own(text, path):
    evidence = read(text, path)
    return next((evidence.mentions[at].spelling for at in evidence.own_names), None)


def edges(type, text, path="adr/0009-nine.md", extractor=None):
    """Each record by its label, however it was cited."""
    evidence = read(text, path, extractor)
    full = {link.short: link.full for link in evidence.links}
    names = [
        evidence.mentions[full.get(at, at)].spelling.partition(": ")[0]
        for at in range(len(evidence.mentions))
    ]
    return {(names[r.source], names[r.target]) for r in evidence.relations if r.type == type}


def record(status="Accepted", decision="Nothing."):
    return NYGARD.format("9. Nine", status, decision)


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("doc/adr/0009-nine.md", "# 9. Use it\n\nText.", "ADR 9: Use it"),
        ("notes/x.md", record(), "ADR 9: Nine"),
        ("notes/0012-copied.md", record(), "ADR 12: Nine"),
        (
            "docs/0005-use-dashes.md",
            "# Use Dashes\n\n## Context and Problem Statement\n\nA.\n\n## Decision Outcome\n\nB.",
            "ADR 5: Use Dashes",
        ),
        (
            "docs/adr002-format.md",
            "---\ntitle: 'ADR002: The Format'\n---\nText.",
            "ADR 2: The Format",
        ),
        ("docs/x.md", "# ADR-0031 – Shard it\n\nText.", "ADR 31: Shard it"),
        ("decisions/7/README.md", "# Seven\n\nText.", "ADR 7: Seven"),
        ("adr/2024-03-01-use-it.md", "# Use it\n\nText.", "ADR 20240301: Use it"),
        ("adr/use-it.md", "# Use it\n\nStatus: accepted\n\n## Decision\n\nYes.", "ADR: Use it"),
        (
            "text/2394-async_await.md",
            "- Feature Name: `x`\n- RFC PR: none\n\n# Summary\n\nA.\n\n# Motivation\n\nB.",
            "RFC 2394: Async await",
        ),
        ("docs/rfc-087-errors.md", "# Dealing with errors\n\nText.", "RFC 87: Dealing with errors"),
        ("docs/001-install.md", "# 1. Install\n\nText.", None),
        ("docs/x.md", "# RFC 9110 explained\n\nText.", None),
        ("docs/minutes.md", "# Minutes\n\n## Decisions\n\nNone.", None),
        ("blog/2024-03-01-hello.md", "# Hello\n\nText.", None),
        ("decisions/2024-budget.md", "# Budget\n\nText.", None),
        ("adr/README.md", "# Decision records\n\n- ADR 1", None),
        ("adr/template.md", NYGARD.format("Title", "Proposed", "What."), None),
        ("adr/0000-template.md", NYGARD.format("Title", "Proposed", "What."), None),
    ],
)
def test_a_record_is_known_by_its_path_or_its_form(path, text, name):
    assert own(text, path) == name


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("See ADR 4, ADR-0004 and ADR #4.", {"ADR 4", "ADR-0004", "ADR #4"}),
        ("See adr-004 and Decision Record 4.", {"adr-004", "Decision Record 4"}),
        ("See [here](../adr/0004-use-cron.md#why).", {"ADR 4: Use cron"}),
        ("See [Use cron](adr/0004-use-cron.md).", {"ADR 4: Use cron", "Use cron"}),
        ("See [this](https://example.org/rfc/rfc2119.txt).", {"RFC 2119"}),
        ("See [the steps](0004-install.md) and [it](adr/0004-flow.png).", set()),
        ("A pep 8 times a day, ADR 4.5, x/adr-4 and RFC 20%.\n\n```\nADR 4\n```", set()),
    ],
)
def test_citations(text, cited):
    assert {mention.spelling for mention in read(text).mentions} == cited


OLD, NEW = {("ADR 9", "ADR 4")}, {("ADR 12", "ADR 9")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (record("Accepted\n\nSupersedes [4. Use cron](0004-use-cron.md)"), OLD),
        (record("Superceded by [12. Twelve](0012-twelve.md)"), NEW),
        (record("Accepted. This ADR in part supersedes [0004](0004-use-cron.md)."), OLD),
        (record("Accepted (replaces ADR 4 and ADR 5)"), OLD | {("ADR 9", "ADR 5")}),
        (record("Supersedes ADR 4, and is superseded by ADR 12"), OLD | NEW),
        (record(decision="These ranges have been superseded by ADR 12."), NEW),
        ("# Nine\n\n* Status: superseded by [ADR-0012](0012-x.md)\n* Date: today", NEW),
        ("# Nine\n\n| Status | Accepted |\n|-|-|\n| Supersedes | 4 |", OLD),
        ("# Nine\n\n## Supersedes\n\n- ADR 4\n- ADR 5\n\nADR 6 stays.", OLD | {("ADR 9", "ADR 5")}),
        ("---\nstatus: superseded by ADR-0012\n---\n# Nine", NEW),
        ("---\nsupersedes: [4]\nsuperseded_by: 0012-x.md\n---\n# Nine", OLD | NEW),
        (record(decision="ADR 2 was replaced by ADR 3."), {("ADR 3", "ADR 2")}),
        (record(decision="The old scheme was replaced by ADR 3."), set()),
        (record(decision="This does not replace ADR 4. It never supersedes ADR 5."), set()),
        (record(decision="It may be superseded by ADR 12."), set()),
        (record(decision="If agreed, this supersedes ADR 4."), set()),
        (record(decision="This replaces the queue that ADR 4 chose."), set()),
        (record(decision="This replaces 4 servers."), set()),
        (record("Rejected\n\nSupersedes ADR 4"), set()),
        (record("Proposed\n\nSupersedes ADR 4"), set()),
    ],
)
def test_supersession(text, expected):
    assert edges("REPLACES", text) == expected


def test_only_a_record_is_the_unspoken_subject():
    text = "Superseded by ADR 7.\n\n- ADR 4 (superseded by ADR 12)"
    assert edges("REPLACES", text, "adr/README.md") == {("ADR 12", "ADR 4")}


@pytest.mark.parametrize(
    ("text", "affected"),
    [
        (record(decision="Run [Ledger] on [Kelp].\n\n## Consequences\n\n[Ash]"), "Ledger Kelp"),
        (record(decision="A.\n\n### Steps\n\n[Kelp]\n\n### Bad consequences\n\n[Ash]"), "Kelp"),
        (record(decision="Take [Kelp], not [Ash]. [Ida Roe|person] and ADR 4 agree."), "Kelp"),
        (record(decision='Chosen option: "[Kelp]", because [Ash] is slow.'), "Kelp"),
        (record(decision="Move apps (e.g. [Ash]) to [Kelp]. We could add [Fir]."), "Kelp"),
        (record("Rejected", "Take [Kelp]."), ""),
        ("# Nine\n\n## Summary\n\n[Ash]\n\n## Proposal\n\n[Kelp]", "Kelp"),
    ],
)
def test_a_record_affects_what_its_decision_names(text, affected):
    assert edges("AFFECTS", text) == {("ADR 9", name) for name in affected.split()}


@pytest.mark.parametrize(
    ("fields", "owned"),
    [
        ("title: Ledger\nowner_slack: '#harbour'", {("#harbour", "Ledger")}),
        (
            "title: 'Runbook: Ledger'\nowners: [Ida Roe, quay]",
            {("Ida Roe", "Ledger"), ("quay", "Ledger")},
        ),
        ("title: How the Ledger works\nowner: Ida Roe <ida@example.org>", {("Ida Roe", "Ledger")}),
        ("metadata: {name: ledger}\nspec: {owner: 'group:default/quay'}", {("quay", "Ledger")}),
        ("service: kelp-api\nowner: quay", {("quay", "kelp-api")}),
        ("title: Ledger\nowners: ['Ash, Inc.']", {("Ash, Inc.", "Ledger")}),
        ("title: Raise a ticket with Ledger\nowner: quay", set()),
        ("title: Ledger\nowner: TBD", set()),
        ("title: Ledger\nowners: Acme, Inc., Bo", {("Acme, Inc.", "Ledger"), ("Bo", "Ledger")}),
        ("title: Ledger\nowner: ida@example.org\nauthor: Ida Roe", set()),
    ],
)
def test_an_owner_owns_the_subject(fields, owned):
    assert edges("OWNS", f"---\n{fields}\n---\n[Ledger] is up.", "docs/page.md") == owned


def test_an_owner_of_a_record_owns_the_record():
    assert edges("OWNS", "---\nowner: quay\n---\n" + record()) == {("quay", "ADR 9")}


@pytest.mark.parametrize(
    ("link", "names"),
    [
        ("[`kelp-store`](https://github.com/harbour/kelp-store)", ["kelp-store"]),
        ("[the Tide Watch](https://www.tidewatch.example/)", ["Tide Watch"]),
        ("[Ledger Sync](../services/ledger-sync/README.md)", ["Ledger Sync"]),
        ("[[Ledger Sync]]", ["Ledger Sync"]),
        ("[KelpDB](kelpdb.md)", ["KelpDB"]),
        ("[click here](https://github.com/harbour/kelp-store)", []),
        ("[Read More](https://tidewatch.example)", []),
        ("[LICENSE](LICENSE)", []),
        ("[Getting Started](getting-started.md)", []),
        ("[Staging](https://staging.tidewatch.example)", []),
        ("[issues](https://github.com/harbour/kelp/issues)", []),
        ("[kelp](https://github.com/harbour/kelp?password=tidal-pool-42)", []),
    ],
)
def test_link_text_is_a_name_where_its_target_bears_it_out(link, names):
    assert [mention.spelling for mention in read(f"We run {link} daily.").mentions] == names


def test_a_relation_that_the_schema_lacks_or_forbids_is_not_stated():
    schema = parse_schema('[types.team]\n[relations.AFFECTS]\ntarget = ["team"]')
    text = record("Supersedes ADR 4", "[Quay|team] takes [Kelp|tool].")
    assert edges("AFFECTS", text, extractor=Structured(schema=schema)) == {("ADR 9", "Quay")}
    assert not edges("REPLACES", text, extractor=Structured(schema=schema))
