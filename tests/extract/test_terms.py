import pytest


@pytest.mark.parametrize(
    "layout", ["{}", "{}.", "# Notes\n\n{}.\n", "# Design decision\n{}", "- {}"]
)
@pytest.mark.parametrize(
    ("sentence", "edge"),
    [
        ("The JWT decision affects the session store", "JWT decision AFFECTS session store"),
        ("The rate limiter depends on the Session Store", "rate limiter DEPENDS_ON Session Store"),
    ],
)
def test_a_note_relates_two_untyped_terms(either, layout, sentence, edge):
    text = layout.format(sentence)
    assert either.edges(text) == [edge]
    assert {kind for _, kind in either.types(text)} == {""}


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (
            "The old cron job was replaced by the scheduler in May.",
            ["scheduler REPLACES old cron job"],
        ),
        ("The ledger, which is append-only, relies on S3.", ["ledger DEPENDS_ON S3"]),
        ("The invoice run uses exponential backoff.", ["invoice run USES exponential backoff"]),
        ("**API gateway** uses the `auth` module.", ["API gateway USES auth"]),
        ("The indexer uses the job queue described above.", ["indexer USES job queue"]),
        (
            "The scheduler uses Redis and the job queue.",
            ["scheduler USES Redis", "scheduler USES job queue"],
        ),
        ("A bug in the parser affects the exporter.", []),
        ("The indexer does not depend on the job queue.", []),
    ],
)
def test_related_terms(either, text, edges):
    assert either.edges(text) == edges


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "# Token bucket\n\nEach token bucket refills. A TOKEN BUCKET is cheap.",
            ["Token bucket", "token bucket", "TOKEN BUCKET"],
        ),
        ("# Session store\n\nIt keeps them for a day.", ["Session store"]),
        ("Set `burst_size` first, as burst_size has no default.", ["burst_size", "burst_size"]),
        ("Call `flush()`, never `x = 1 + 2`, `true` or `if`.", ["flush"]),
        ("## Overview\n\nThis overview is short.\n\n## Next steps\n\nThe next steps are few.", []),
        ("The decision affects many people. The company uses the money.", []),
        ("The final result depends on the weather.", []),
    ],
)
def test_marked_terms_are_found_again_and_general_words_are_not(either, text, names):
    assert either.names(text) == names
