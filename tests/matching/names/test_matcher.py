import os
import random
import subprocess
import sys
from itertools import combinations, product
from math import exp
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sameas.core.evidence import Name
from sameas.matching.index import Index
from sameas.matching.names.comparison import FormComparison
from tests.matching.names.resolving import listed, matcher_of

# Many names are exactly as near as each other, so there are ties at every cut-off.
CROWD = [
    (pattern.format(given=given, initial=given[0], surname=surname), "person")
    for given, surname in product(
        ("Ada", "Abe", "Ava", "Ben", "Bea", "Cal"), ("Roe", "Rowe", "Ash")
    )
    for pattern in ("{given} {surname}", "{initial}. {surname}", "{given} K. {surname}")
] + [(f"Orlund {trade}{form}", "") for trade in ("Oil", "Ore", "Oak") for form in ("", " Ltd")]


def all_matches(names):
    matcher, known = matcher_of(listed(names))
    return sorted(matcher.matches(known))


def test_order_changes_nothing():
    assert all_matches(random.Random(0).sample(CROWD, len(CROWD))) == all_matches(CROWD) != []


def test_without_doubts_it_finds_the_same_sure_pairs():
    found = all_matches(CROWD)
    sure = [match for match in found if match.sure]
    names = [Name(*name) for name in CROWD]
    assert sorted(Index.of({}, names).matcher(doubts=False).matches(names)) == sure
    assert 0 < len(sure) < len(found)


def python(code, **environment):
    root = Path(__file__).parents[3]
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=root, env=os.environ | environment, text=True)


def test_hash_seed_and_threads_change_nothing():
    code = "from tests.matching.names.test_matcher import *; print(ascii(all_matches(CROWD)))"
    printed = python(code, PYTHONHASHSEED="7", OMP_NUM_THREADS="2")
    assert printed.strip() == ascii(all_matches(CROWD))


def test_importing_loads_no_numerical_library():
    code = "import sys, sameas.matching.names.vetoes; print({'numpy', 'scipy'} & set(sys.modules))"
    assert python(code).strip() == "set()"


def test_a_score_does_not_depend_on_what_was_asked():
    whole = {match[:2]: match for match in all_matches(CROWD)}
    matcher, _ = matcher_of(listed(CROWD))
    asked = Name("Cal Ash", "person")
    some = matcher.matches([asked])
    assert some
    assert all(asked in match[:2] and whole[match[:2]] == match for match in some)
    fresh, _ = matcher_of(listed(CROWD))
    assert fresh.scores([(m.right, m.left) for m in some]) == [m.score for m in some]


def test_reasons_add_up_to_the_score_of_any_pair():
    matcher, names = matcher_of(listed([*CROWD, ("Roe, Ada", "person"), ("OO", "")]))
    pairs = list(combinations(names, 2))
    for score, lines in zip(matcher.scores(pairs), matcher.reasons(pairs), strict=True):
        if lines[0].weight is None:
            assert (score, len(lines)) == (0, 1)
        else:
            assert lines[0].feature == "prior"
            assert len(lines) <= 6
            log_odds = sum(line.weight for line in lines)
            assert 1 / (1 + exp(-log_odds)) == pytest.approx(score, abs=1e-3)


def test_a_rival_lowers_the_score():
    pair = [(Name("M. Dravec", "person"), Name("Milan Dravec", "person"))]
    names = [("M. Dravec", "person"), ("Milan Dravec", "person")]
    alone, _ = matcher_of(listed(names))
    contested, _ = matcher_of(listed([*names, ("Marta Dravec", "person")]))
    assert contested.scores(pair)[0] < alone.scores(pair)[0] - 0.1
    assert any(r.feature == "rivals" and r.weight < 0 for r in contested.reasons(pair)[0])


@pytest.mark.parametrize(("left", "right", "fits"), [
    pytest.param(["A. Roe", "Ada Roe"], ["Ada K. Roe"], True, id="one-person"),
    pytest.param(["A. Roe", "Ada Roe"], ["Abe Roe"], False, id="chain"),
    pytest.param(["Ada Roe", "Ada K. Roe"], ["Ada M. Roe"], False, id="veto-across"),
    pytest.param(["A. Roe", "Unknown Name"], ["Ada Roe"], True, id="unknown-member"),
])  # fmt: skip
def test_groups_fit_as_wholes(left, right, fits):
    matcher, _ = matcher_of(listed((s, "person") for s in {*left, *right} - {"Unknown Name"}))
    assert matcher.fits(*([Name(s, "person") for s in side] for side in (left, right))) is fits


def test_names_that_differ_in_a_number_are_not_all_compared(monkeypatch):
    compared = []
    pairs = FormComparison.pairs

    def counted(self, left, right):
        compared.append(len(left))
        return pairs(self, left, right)

    monkeypatch.setattr(FormComparison, "pairs", counted)
    assert all_matches((f"Velora Unit {n}", "product") for n in range(3000)) == []
    assert sum(compared) < 3000 * 15


@settings(max_examples=40)
@given(st.lists(st.tuples(st.text(max_size=12), st.sampled_from(["", "person"])), max_size=4))
def test_any_text_can_be_matched(names):
    matcher, known = matcher_of(listed([*names, *((f"{s} (x) Ltd", t) for s, t in names)]))
    assert all(0 < match.score <= 1 for match in matcher.matches(known))
    pairs = list(combinations(known, 2))
    assert len(matcher.reasons(pairs)) == len(pairs)
