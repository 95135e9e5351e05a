import random
import textwrap
import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.text.chunking import (
    LONGEST_SENTENCE,
    PASSAGE_LENGTH,
    group_passages,
    split_sentences,
)

LONG = "This line is a whole paragraph of the kind that news sites give, " * 3 + "with no full stop"


def texts(text, spans):
    return [text[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    ("separator", "sentences"),
    [
        (" ", ["Dr. Lee met J. K. Rowling in the U.S. Senate.", "Acme Inc. CEO Ida Roe spoke."]),
        (" ", ["We met Ms. Roe.", "It took 20 ms.", "Ms. Lee left."]),
        (" ", ["He left the U.S.", "The rest stayed.", "It cost approx. five dollars."]),
        (" ", ["“Why?” she asked.", "“It is late.", "We must go.”", '"Fine."', "Yahoo! is one."]),
        (" ", ['A 5" disk failed.', "It was old.", 'So was the 8" one.']),
        (" ", ["SHOP.IO is down.", "Ask the SHOP.IO team."]),
        (" ", ["Zoë 😀 uses Node.js 1.2.", "So do we."]),
        ("", ["你好。", "他说：「再见！」", "好吗？"]),
        ("\n", ["# 1. The plan. And more", "the text", "- Ida", "- Bob", "2. Acme Ltd"]),
        ("\n", ["Title", "=====", "Ida | Acme Inc. Oslo", "bob | Zeta", "| a | b |"]),
        ("\n", ["- An item that is long enough to have been\n  wrapped once", "- Another"]),
        ("\n", ["```", "first = a_rather_long_call(with_one, argument)", "second = 2", "```"]),
        ("\n", ["Ida Roe", "Bob Lee", "apple", "banana"]),
        ("\n", [LONG, "A subheading", LONG, "pic.example.org/1"]),
        ("\n\n", ["No full stop", "nor here"]),
    ],
)
def test_sentences(separator, sentences):
    text = separator.join(sentences)
    assert texts(text, split_sentences(text)) == sentences


@pytest.mark.parametrize("width", [30, 45, 60, 72, 80, 100, 120])
def test_hard_wraps_change_nothing(width):
    sentences = [
        "The report that Dr. Ida Roe wrote for the World Health Organization went to New York.",
        "It reached Acme Holdings Inc. and the Bank of England on the same day.",
    ] * 3
    text = textwrap.fill(" ".join(sentences), width)
    assert [s.replace("\n", " ") for s in texts(text, split_sentences(text))] == sentences


def test_passages_start_at_headings_and_keep_sentences_whole():
    long = "Word " * 300 + "end."
    text = f"Intro.\n\n# One\n\n## Two\n\nShort. {long} After.\n\nThree\n---\nLast."
    assert texts(text, group_passages(text, split_sentences(text))) == [
        "Intro.", "# One\n\n## Two\n\nShort.", long, "After.", "Three\n---\nLast.",
    ]  # fmt: skip


def passages_of(text):
    return texts(text, group_passages(text, split_sentences(text)))


@pytest.mark.parametrize("fence", ["```", "~~~", "````"])
def test_code_that_fits_in_a_passage_is_not_cut(fence):
    prose = "Some words. " * 85 + "Run it:"
    inner = "```\n" if fence != "```" else ""
    code = f"{fence}\n# a comment\n{inner}" + "make all\n\n" * 30 + fence
    assert passages_of(f"{prose}\n\n{code}\n\n# Next") == [prose, code, "# Next"]


def test_longer_code_is_cut_between_lines_and_has_no_headings():
    lines = ["```", *["# a comment", "make all"] * 70, "```"]
    first, second = passages_of("\n".join(lines))
    assert f"{first}\n{second}".split("\n") == lines


@pytest.mark.parametrize("separator", [" ", "\n\n"], ids=["one paragraph", "many"])
def test_a_new_sentence_changes_only_the_passages_near_it(separator):
    """Sentences of one length are the worst case for passages that are filled from the top."""
    sentences = [f"Crate {n:04} went to the harbour on the night train." for n in range(600)]
    before = passages_of(separator.join(sentences))
    assert len(separator.join(sentences)) / len(before) > PASSAGE_LENGTH * 0.6
    for at in random.Random(0).sample(range(600), 20):
        edited = [*sentences[:at], "Then the weather turned, and nothing left.", *sentences[at:]]
        assert 1 <= len(set(passages_of(separator.join(edited))) - set(before)) <= 4


def test_a_paragraph_that_fits_in_a_passage_is_not_cut():
    paragraphs = [" ".join(f"Crate {n} of lot {m} is here." for n in range(25)) for m in range(9)]
    assert passages_of("\n\n".join(paragraphs)) == paragraphs


PIECES = [*' \n\t.?。"”»()|é😀\xa0', "\n\n", "# ", "- ", "```", "Dr.", "Word", "word ", LONG * 9]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_spans_are_trimmed_ordered_and_complete(text):
    sentences = split_sentences(text)
    passages = group_passages(text, sentences)
    for spans in (sentences, passages):
        assert all(piece and piece == piece.strip() for piece in texts(text, spans))
        assert all(first.end <= second.start for first, second in pairwise(spans))
        assert "".join("".join(texts(text, spans)).split()) == "".join(text.split())
    assert {p.end for p in passages} <= {s.end for s in sentences}
    assert all(p.end - p.start <= PASSAGE_LENGTH or p in sentences for p in passages)


@pytest.mark.parametrize(
    "unit", ["Ida Roe, ", "Ida | Acme\n", "Go on. ", "x", "(", "a.", "> ", "\n"]
)
def test_awkward_text_stays_quick_and_bounded(unit):
    text = unit * (300_000 // len(unit)) + "end"
    started = time.process_time()
    sentences = split_sentences(text)
    group_passages(text, sentences)
    assert time.process_time() - started < 5
    assert max(s.end - s.start for s in sentences) <= LONGEST_SENTENCE
