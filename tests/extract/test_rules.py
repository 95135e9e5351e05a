import pytest


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "Boeing grew. Redis is fast. Siemens acquired Globex.",
            ["Boeing", "Redis", "Siemens", "Globex"],
        ),
        ("Traders are worried. Meanwhile, prices rose. Tidy flats sell.", []),
        ("Yesterday Acme Labs opened.", ["Acme Labs"]),
        ("Visiting Lisbon is fun.", ["Lisbon"]),
        ("New York is large.", ["New York"]),
        ("Quill pens are back. We bought one from Quill.", ["Quill", "Quill"]),
        (
            "She left Bank of America for Tim Cook of Apple.",
            ["Bank of America", "Tim Cook", "Apple"],
        ),
        ("It quotes J. K. Rowling and Edwin van der Sar.", ["J. K. Rowling", "Edwin van der Sar"]),
        ("We met Acme Chief Compliance Officer Ida Roe.", ["Acme", "Ida Roe"]),
        ("It runs C++ and C# on an iPhone 15.", ["C++", "C#", "iPhone 15"]),
        ("The NFL 2023 season cost USD 5000.", ["NFL"]),
        ("# Why Acme Is Buying Into A Crowded Market\n\nWe asked Acme.", ["Acme", "Acme"]),
        ("# Ten Ways That IBM Changed The World", ["IBM"]),
        ("CLICK HERE TO GET THE FREE APP", []),
        ("Ida Roe | Oslo | Done\nBo Lind | Lima | Open", ["Ida Roe", "Oslo", "Bo Lind", "Lima"]),
        ("Мы были в Санкт-Петербурге.", ["Санкт-Петербурге"]),
    ],
)
def test_capitals(rules, text, names):
    assert rules.names(text) == names


def test_only_a_sure_cue_gives_a_type_and_it_spreads_to_the_same_spelling(rules):
    assert rules.types("We told Mrs. Roe of Globex Ltd in Oslo, and Roe agreed.") == [
        ("Roe", "person"),
        ("Globex Ltd", "organisation"),
        ("Oslo", ""),
        ("Roe", "person"),
    ]
