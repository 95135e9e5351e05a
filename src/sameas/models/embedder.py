"""Sentence embeddings, through FastEmbed."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from sameas.core import versions
from sameas.core.batches import batched
from sameas.core.errors import SameasError
from sameas.models.errors import UnusableModel
from sameas.models.sources import download, pinned
from sameas.models.threads import on_every_core

if TYPE_CHECKING:
    from fastembed import TextEmbedding
    from fastembed.text.onnx_embedding import OnnxTextEmbedding

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_TOKENS_IN_A_BATCH = 512
# Not the quantised graph, whose output depends on what else is in the batch.
_GRAPH = "onnx/model.onnx"
_FILES = _GRAPH, "config.json", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json"


def load_embedder() -> "TextEmbedding":
    """Load the model, downloading it the first time."""
    try:
        folder = download(MODEL, _FILES, os.environ.get("FASTEMBED_CACHE_PATH"))
    except UnusableModel as error:
        raise _unavailable(error.cause) from error

    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if all(known["model"] != MODEL for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            MODEL,
            PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=MODEL),
            dim=DIMENSIONS,
            model_file=_GRAPH,
        )
    try:
        # Within one text, threads mostly wait for each other. So each takes texts of its own.
        return TextEmbedding(MODEL, str(folder), threads=1, specific_model_path=str(folder))
    except Exception as error:  # FastEmbed passes on the errors of several libraries.
        raise _unavailable(str(error).rstrip(".")) from error


def _unavailable(cause: str) -> SameasError:
    return SameasError(
        f"Cannot load the embedding model {MODEL}: {cause}. "
        "Check the connection, or set FASTEMBED_CACHE_PATH to a folder that holds it."
    )


def vector_key(text: str) -> str:
    """The key under which a text's vector is cached."""
    return sha256(f"{versions.EMBEDDING.version} {pinned(MODEL)}\n{text}".encode()).hexdigest()


def embed(model: "TextEmbedding", texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit vector for each text. The order of the texts changes no vector."""
    if not texts:
        return np.zeros((0, model.embedding_size), dtype=np.float32)
    batches = list(_batches(model, set(texts))) if len(texts) > 1 else [list(texts)]
    embedded = on_every_core(lambda batch: [*model.embed(batch, len(batch))], batches)
    by_text = dict(zip(chain(*batches), chain(*embedded), strict=True))
    vectors = np.array([by_text[text] for text in texts], dtype=np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _batches(model: "TextEmbedding", texts: Iterable[str]) -> Iterator[list[str]]:
    """Each has texts of one length in tokens, so that none is padded."""
    by_length: defaultdict[int, list[str]] = defaultdict(list)
    for text in sorted(texts):
        by_length[model.token_count(text)].append(text)
    for length, alike in by_length.items():
        yield from batched(alike, _TOKENS_IN_A_BATCH // length + 1)


def embed_alone(model: "TextEmbedding", text: str) -> NDArray[np.float32]:
    """A unit vector. With no batch and no padding, no other text can move a bit of it."""
    return embed(model, [text])[0]


def embed_tokens(model: "TextEmbedding", text: str) -> NDArray[np.float32]:
    """A unit vector for each token of the text, [CLS] and [SEP] among them."""
    vectors = cast("OnnxTextEmbedding", model.model).onnx_embed([text]).model_output[0]
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
