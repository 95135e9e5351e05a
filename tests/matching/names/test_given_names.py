import pytest

from sameas.matching.names.given_names import nicknames_of


@pytest.mark.parametrize(("left", "right", "related"), [
    ("margaret", "peggy", True),
    ("william", "bill", True),
    ("john", "jack", True),
    ("edward", "ted", True),
    ("katherine", "kate", True),
    ("robert", "bill", False),
    ("edward", "edwin", False),
    ("patrick", "patricia", False),
    ("daniel", "danielle", False),
    ("christian", "christopher", False),
    ("alexander", "alexandra", False),
    ("zorvex", "zorv", False),
])  # fmt: skip
def test_a_name_and_its_nickname_are_related_both_ways(left, right, related):
    assert (right in nicknames_of(left), left in nicknames_of(right)) == (related, related)
