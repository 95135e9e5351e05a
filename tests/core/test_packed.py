import tracemalloc

from msgspec import json
from msgspec.structs import replace

from sameas.core.evidence import Content, Evidence, Mention, Record, Span
from sameas.core.packed import packed, part_of

TEXT = Evidence(
    Content("Ida Roe\u2019s firm is Kelpworks. " * 50, "Kelp", {"team": "sea"}),
    tuple(Span(at, at + 29) for at in range(0, 1450, 29)),
    (Span(0, 1450),),
    tuple(Mention("Ida Roe", "person", at, at + 7, 0.93) for at in range(0, 1450, 29)),
    guessed_types=True,
)
ROW = Evidence(mentions=(Mention("Kelpworks"),), record=Record({"city": "Oslo"}))


def test_it_gives_the_documents_back_in_order_of_id():
    other = replace(TEXT, scope="a/old.md")
    corpus = packed([("t/1", ROW), ("a/2.md", replace(TEXT, readings="[]")), ("a/1.md", other)])
    assert list(corpus.items()) == [("a/1.md", other), ("a/2.md", TEXT), ("t/1", ROW)]
    assert list(part_of(corpus, ["t/1", "a/2.md"]).items()) == [("t/1", ROW), ("a/2.md", TEXT)]


def test_texts_take_far_less_room_even_after_they_were_read():
    stored = json.encode(TEXT)

    def room(gather):
        tracemalloc.start()
        corpus = gather((str(at), json.decode(stored, type=Evidence)) for at in range(99))
        part = part_of(corpus, corpus)
        assert all(found == TEXT for found in part.values())
        taken, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return taken

    assert room(packed) < room(dict) / 3
