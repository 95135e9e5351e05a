"""A cross-encoder: how well a passage answers a query, judged by reading the two together."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, Truncation

from sameas.core.errors import SameasError
from sameas.models.cache import converted
from sameas.models.card import GRAPH_FILE, TOKENIZER_FILE, read_card
from sameas.models.errors import UnusableModel
from sameas.models.session import runner_of
from sameas.models.threads import on_every_core

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


class Reranker:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(folder / TOKENIZER_FILE)
        tokenizer.truncation = Truncation(read_card(folder).max_tokens)
        self._tokenizer = tokenizer.compile()
        self._run = runner_of(folder / GRAPH_FILE)

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A logit for each query and passage."""
        return on_every_core(self._score, pairs)

    def _score(self, pair: tuple[str, str]) -> float:
        """Alone, since in int8 a score depends on the rest of its batch."""
        encoding = self._tokenizer.encode(pair)
        tokens, segments = np.array([[encoding.ids], [encoding.type_ids]], np.int32)
        lengths = np.array([len(encoding.ids)], np.int32)
        return self._run(tokens=tokens, segments=segments, lengths=lengths).item()


@cache
def load_reranker(model: str = MODEL) -> Reranker:
    """Load the model once in each process, downloading and converting it the first time."""
    try:
        return Reranker(converted(model, "BertForSequenceClassification"))
    except UnusableModel as error:
        raise SameasError(
            f"Cannot use the reranking model {model}: {error.cause}. "
            "Check the connection, or search without --rerank."
        ) from error
