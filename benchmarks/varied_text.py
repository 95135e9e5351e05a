"""As many documents as a benchmark needs, cut from the news articles."""

import random
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count

CAPITALISED = re.compile(r"\b[A-Z][a-z]{3,}\b")


@cache
def respelled(word: str, copy: int) -> str:
    rng = random.Random(f"{copy} {word}")
    if copy == 0 or rng.random() < 1 / 3:
        return word
    syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in word[::2])
    return word[0] + "".join(syllables)[1:]


def excerpts(articles: list[str], words: int) -> list[str]:
    """Runs of whole paragraphs of about that many words, shuffled."""
    found = []
    for article in articles:
        runs = [""]
        for paragraph in article.splitlines(keepends=True):
            if len(runs[-1].split()) >= words:
                runs.append("")
            runs[-1] += paragraph
        found += filter(str.strip, runs)
    return random.Random(0).sample(found, len(found))


def common_words(texts: Iterable[str]) -> set[str]:
    """Those that some text has in lower case, as they would open a sentence."""
    return {word.title() for text in texts for word in re.findall(r"\b[a-z]{4,}\b", text)}


def copies(texts: list[str]) -> Iterator[str]:
    """The texts, and then copies without end, with two in three of their names respelled.

    So most of a copy's entities are new, and the rest grow.
    """
    common = common_words(texts)

    def varied(text: str, copy: int) -> str:
        return CAPITALISED.sub(lambda w: w[0] if w[0] in common else respelled(w[0], copy), text)

    return (varied(text, copy) for copy in count() for text in texts)
