import json
import math
import os
import random
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.matching.records.tables import customers, entities, parse, partition, table_of


def precision_and_recall(truth, found):
    def pairs(labels):
        return sum(math.comb(count, 2) for count in Counter(labels).values())

    right = pairs(zip(truth, found, strict=True))
    return right / pairs(found), right / pairs(truth)


def scores(rows, **rules):
    """Every match, by the spellings of its rows."""
    table = table_of(rows, **rules)
    matches = table.matcher().matches(table.rows)
    return sorted((*sorted([m.left.spelling, m.right.spelling]), m.score) for m in matches)


def test_duplicates_are_found_among_namesakes():
    rows = customers(1000)
    precision, recall = precision_and_recall([row["is"] for row in rows], entities(rows))
    assert precision >= 0.99
    assert recall >= 0.93


def test_a_table_without_duplicates_teaches_no_merges():
    rows = [row | {"amount": row["balance"]} for row in customers(1000, copies=(1,))]
    assert len(set(entities(rows))) == 1000


def test_a_column_is_worth_what_the_table_shows():
    def weight_of_a_new_phone(rows):
        table = table_of([*rows, rows[0] | {"phone": "(311) 862-4175"}])
        first, *_, last = table.rows
        (reasons,) = table.matcher().reasons([(first, last)])
        return next(reason.weight for reason in reasons if reason.feature == "phone")

    phones = [f"(200) {n}" for n in random.Random(0).sample(range(10**6, 10**7), 400)]
    rows = [row | {"phone": phones[row["is"]]} for row in customers(400)]
    changing = [row | {"phone": phones[at]} for at, row in enumerate(rows)]
    assert weight_of_a_new_phone(rows) < weight_of_a_new_phone(changing) - 0.5


def with_relatives(rows, differing):
    """Every fifth person gets a relative, with another given name and only `differing` values."""
    rng, people = random.Random(2), list({row["is"]: row for row in rows[::-1]}.values())
    born = {
        p["is"]: f"{rng.randint(1940, 2015)}-{rng.randint(1, 12)}-{rng.randint(1, 28)}"
        for p in people
    }
    rows = [row | {"dob": born[row["is"]]} for row in rows]
    for person, other in zip(people[::5], people[1::5], strict=False):
        name = f"{other['name'].split()[0][::-1].title()} {person['name'].split()[1]}"
        own = {"dob": born[other["is"] if differing else person["is"]]}
        rows.append(person | own | {"is": -1 - person["is"], "name": name})
    return rows


@pytest.mark.parametrize("differing", [True, False], ids=["spouses", "twins"])
def test_many_relatives_do_not_teach_that_given_names_are_idle(differing):
    rows = with_relatives(customers(1000), differing)
    precision, recall = precision_and_recall([row["is"] for row in rows], entities(rows))
    assert precision >= 0.98
    assert recall >= 0.9


@pytest.mark.parametrize("copies", [(1,), (1, 1, 2)], ids=["alone", "among duplicates"])
def test_many_editions_do_not_teach_that_a_word_more_is_idle(copies):
    rng, makers = random.Random(4), customers(200, copies=(1,))
    goods = [
        {"is": at, "name": f"{m['name'].split()[1]} {m['address'].split()[1]} Lamp"}
        | {"brand": m["name"].split()[1], "description": f"{m['city']} {m['email']}"}
        for at, m in enumerate(makers)
    ]
    rows = [row | {"name": row["name"].upper()} for row in goods for _ in range(rng.choice(copies))]
    rows += (row | {"is": -1 - row["is"], "name": row["name"] + " Max"} for row in goods[:30])
    assert partition(entities(rows)) == partition(row["is"] for row in rows)


def test_many_sizes_do_not_teach_that_stock_codes_are_idle():
    rows = [
        {
            "name": f"{person['name']} Shirt",
            "sku": f"{at}-{size}-00",
            "description": person["email"],
        }
        for at, person in enumerate(customers(60, copies=(1,)), 100)
        for size in ("S", "M", "L", "XL")
    ]
    assert len(set(entities(rows))) == len(rows)


def test_a_firm_with_one_address_stays_whole_however_many_phones_it_has():
    others = [
        {k: row[k] for k in ("name", "address", "phone")} for row in customers(90, copies=(1,))
    ]
    firm = [row | {"name": "Orlund Freight", "address": "4 Quay Street"} for row in others[:40]]
    assert len(set(entities([*firm, *others[40:]])[:40])) == 1


def test_a_firms_other_sites_and_authors_do_not_outweigh_its_name():
    rng, people = random.Random(3), customers(600, copies=(1,))
    firms = [f"{person['name']} Works GmbH" for person in people[:60]]
    rows = [
        {"name": rng.choice(firms), "authors": person["name"], "address": person["address"]}
        for person in people
    ]
    assert entities(rows) == entities([{"name": row["name"]} for row in rows])


def test_columns_that_repeat_each_other_count_once():
    def weight(*headers):
        rows = [row | dict.fromkeys(headers, row["city"]) | {"city": ""} for row in customers(400)]
        table = table_of([*rows, rows[0] | {"phone": "", "email": "", "address": ""}])
        first, *_, last = table.rows
        (reasons,) = table.matcher().reasons([(first, last)])
        return sum(reason.weight for reason in reasons if reason.feature in headers)

    assert 0 < weight("team", "unit", "crew") == pytest.approx(weight("team"), abs=0.2)


def test_a_rare_value_counts_for_more_than_a_common_one():
    rows = customers(600)
    (commonest, _), *_, (rarest, _) = Counter(row["city"] for row in rows).most_common()
    blank = dict.fromkeys(rows[0], "")
    table = table_of([*rows, *(blank | {"city": city} for city in (commonest, rarest) * 2)])
    *_, a, c, b, d = table.rows
    common, rare = (
        next(reason.weight for reason in reasons if reason.feature == "city")
        for reasons in table.matcher().reasons([(a, b), (c, d)])
    )
    assert rare > common + 1


def test_columns_that_vary_change_nothing():
    rng = random.Random(0)
    rows = [{"name": row["name"]} for row in customers(300)]
    invoices = [
        row
        | {"a": f"D-{at}", "b": f"2024-{rng.randint(1, 12)}-{rng.randint(1, 28)}"}
        | {"c": f"{rng.random() * 900:.2f}", "d": rng.choice(["open", "paid", "late"])}
        for at, row in enumerate(rows)
    ]
    assert entities(invoices) == entities(rows)


def test_a_chosen_column_keeps_namesakes_apart():
    rows = [{"name": "John Smith", "team": team} for team in ("Sales", "Legal") * 2]
    assert partition(entities(rows)) == [[0, 1, 2, 3]]
    assert partition(entities(rows, match_on=("team",))) == [[0, 2], [1, 3]]


def test_rivals_in_one_source_compete():
    rows = parse("""
        name       | city   | source
        John Smith | London | crm
        John Smith | London | erp
        John Smith | London | erp
        Ann Lee    | Leeds  | crm
        Ann Lee    | Leeds  | erp""")
    assert partition(entities(rows, unique_within="source")) == [[0], [1], [2], [3, 4]]
    assert [0.4 < score < 0.5 for *_, score in scores(rows, unique_within="source")].count(
        True
    ) == 2


def test_namesakes_are_a_question_and_two_identifiers_are_not():
    def matches(column, *cells):
        table = table_of([{"name": "Acme", column: cell} for cell in cells])
        return [match.sure for match in table.matcher().matches(table.rows)]

    assert matches("address", "12 Oak Street", "98 Elm Road") == [False]
    assert matches("vat", "GB123456789", "GB987654321") == []


def test_only_pairs_with_a_wanted_row_are_matched():
    table = table_of(customers(200))
    matcher, wanted = table.matcher(), set(list(table.rows)[:20])
    every = matcher.matches(table.rows)
    assert matcher.matches(wanted) == [m for m in every if {m.left, m.right} & wanted] != every


@pytest.mark.parametrize("rules", [{}, {"unique_within": "source"}])
def test_reasons_add_up_and_quote_no_cell(rules):
    rows = [row | {"source": f"s{at % 3}"} for at, row in enumerate(customers(200))]
    table = table_of(rows, **rules)
    matcher = table.matcher()
    matches = [match for match in matcher.matches(table.rows) if match.score < 0.9999]
    assert matches
    for match, reasons in zip(matches, matcher.reasons([m[:2] for m in matches]), strict=True):
        log_odds = math.log(match.score / (1 - match.score))
        assert sum(reason.weight for reason in reasons) == pytest.approx(log_odds, abs=0.01)
        assert not any(c and c in repr(reasons) for c in table.rows[match.left].cells.values())


def test_the_order_of_rows_and_columns_changes_no_score():
    rows = customers(300)
    shuffled = [dict(reversed(row.items())) for row in random.Random(1).sample(rows, len(rows))]
    assert scores(shuffled) == scores(rows)


@pytest.mark.slow
def test_the_hash_seed_and_thread_count_change_no_score():
    code = (
        "from tests.matching.records.test_matcher import customers, scores;"
        "print(scores(customers(300)))"
    )
    settings = ({"PYTHONHASHSEED": n, "OMP_NUM_THREADS": n} for n in "12")
    runs = [
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | s) for s in settings
    ]
    assert runs[0] == runs[1]


def test_pairs_grow_in_step_with_the_rows_of_one_name():
    rows = [row | {"name": "John Smith"} for row in customers(2000)]
    assert len(table_of(rows).matcher().candidates.left) < 20 * len(rows)


def test_a_very_common_name_needs_more_than_a_city():
    rows = [
        {"name": "John Smith", "city": "Leeds", "email": f"j{at**3}@example.com"}
        for at in range(99)
    ]
    rows += [rows[0] | {"email": ""}, rows[1] | {"city": ""}, rows[2] | {"city": "York"}]
    assert [group for group in partition(entities(rows)) if len(group) > 1] == [[1, 100], [2, 101]]


CELLS = st.sampled_from(
    ["", "0", "1", "12.5", "n/a", "a@b.cd", "12 Oak St", "1999-01-02", "😀", "张"]
)
HEADERS = ["vat", "phone", "lat", "lon", "city", "address", "dob", "email", "description", "source"]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(HEADERS), unique=True, max_size=4).flatmap(
        lambda headers: st.lists(
            st.fixed_dictionaries(dict.fromkeys(["name", *headers], CELLS)), min_size=1, max_size=6
        )
    ),
    st.sampled_from([{}, {"unique_within": "source"}, {"match_on": tuple(HEADERS)}]),
)
@pytest.mark.filterwarnings("error")
def test_any_table_gives_probabilities(rows, rules):
    assert all(0 < score <= 1 for *_, score in scores(rows, **rules))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "least_precision", "least_f1"), [
    ("abt-buy", 0.96, 0.94),
    ("affiliations", 0.75, 0.73),
    ("amazon-google", 0.69, 0.62),
    ("dblp-acm", 0.98, 0.98),
    ("fodors-zagats", 0.97, 0.96),
    ("settlements", 0.98, 0.98),
])  # fmt: skip
def test_public_sets(shared, name, least_precision, least_f1):
    def load(file):
        with (shared / "data/records" / name / file).open(encoding="utf-8") as lines:
            return {row.pop("id"): row for row in map(json.loads, lines)}

    records, gold = load("records.jsonl"), load("gold.jsonl")
    blank = {header: "" for row in records.values() for header in row}
    several = len({row["source"] for row in records.values()}) > 1
    rows = [blank | row for row in records.values()]
    found = entities(rows, unique_within="source" if several else "")
    precision, recall = precision_and_recall([gold[id]["entity"] for id in records], found)
    assert precision >= least_precision
    assert 2 * precision * recall / (precision + recall) >= least_f1
