"""The reasons that most joins of names give. A store holds each as its number in this list.

The numbers are part of the store's format, so the list may only grow at its end. Any other reason
is stored in words.
"""

USUAL_REASONS: tuple[tuple[str, str], ...] = (
    ("prior", "any two such names that look alike"),
    ("prior", "no leaning either way"),
    ("other", "smaller effects"),
    ("key", "equal but for case, accents, spacing or punctuation"),
    (
        "form",
        "equal but for inflection, degrees, a surname put first, "
        "or how an umlaut or a legal form is written",
    ),
    ("extra words", "neither adds a word"),
    ("extra words", "each has words that the other lacks"),
    ("extra words", "one adds 1 word"),
    ("rarity", "few other names here have the same words"),
    ("rarity", "the shared words are common here"),
    ("rarity", "the shared words are not everyday ones"),
    ("rarity", "no rare word in common"),
    ("rivals", "no other name fits as well"),
    ("rivals", "other names are in the running"),
    ("documents", "they come from a list"),
    ("acronym", "neither spells out the other"),
    ("word order", "they begin and end alike"),
    ("shared words", "every word has its counterpart"),
    ("shared words", "every word of the shorter name is in the longer"),
    ("shared words", "no words in common"),
    ("shared words", "1 word in common"),
    *(("shared words", f"{words} words in common") for words in range(2, 10)),
    *(
        ("spelling", f"{share}% of the letters agree{script}")
        for script in ("", ", in Latin script")
        for share in range(101)
    ),
)
