"""Sentence embeddings, through FastEmbed."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from sameas.errors import SameasError

if TYPE_CHECKING:
    from fastembed import TextEmbedding
    from fastembed.text.onnx_embedding import OnnxTextEmbedding

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_BATCH = 16


def load_embedder() -> "TextEmbedding":
    """Load the model, downloading it the first time."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from huggingface_hub.constants import HF_HUB_CACHE

    if all(known["model"] != MODEL for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            MODEL,
            PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=MODEL),
            dim=DIMENSIONS,
            # Not the quantised file, whose output depends on what else is in the batch.
            model_file="onnx/model.onnx",
        )
    try:
        # FastEmbed's own default is a temporary folder, which a restart empties.
        return TextEmbedding(MODEL, os.environ.get("FASTEMBED_CACHE_PATH", HF_HUB_CACHE))
    except Exception as error:  # FastEmbed passes on the errors of several libraries.
        raise SameasError(
            f"Cannot load the embedding model {MODEL}: {str(error).rstrip('.')}. "
            "The first use downloads it from huggingface.co. Check the connection, "
            "or set FASTEMBED_CACHE_PATH to a folder that holds it."
        ) from error


def embed(model: "TextEmbedding", texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit vector for each text. The order of the texts changes no vector."""
    if not texts:
        return np.zeros((0, model.embedding_size), dtype=np.float32)
    # A batch is padded to its longest text, so texts of like length go together.
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    by_text = dict(zip(distinct, model.embed(distinct, batch_size=_BATCH), strict=True))
    vectors = np.array([by_text[text] for text in texts], dtype=np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def embed_alone(model: "TextEmbedding", text: str) -> NDArray[np.float32]:
    """A unit vector. With no batch and no padding, no other text can move a bit of it."""
    return embed(model, [text])[0]


def embed_tokens(model: "TextEmbedding", text: str) -> NDArray[np.float32]:
    """A unit vector for each token of the text, [CLS] and [SEP] among them."""
    vectors = cast("OnnxTextEmbedding", model.model).onnx_embed([text]).model_output[0]
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
