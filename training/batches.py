"""Passages as tensors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sameas.extract.prose import Prose, without_marks
from sameas.models.joint.pieces import Pieces, Splitter
from sameas.text.chunking import split_sentences
from training.passages import RELATIONS, TYPES, UNDIRECTED, Passage
from training.places import places_in

UNJUDGED = -100
_BATCH_PIECES = 1024
_LONGEST = 320
_LENGTH_STEP = 8
"""Lengths are rounded up, since a kernel is compiled for each shape of batch."""


class Example(NamedTuple):
    passage: Passage
    pieces: Pieces
    labels: np.ndarray
    """For each span: 0 for no name, its type counted from 1, or UNJUDGED."""
    mentions: list[tuple[int, int, int]]
    """First piece, last piece and entity."""


class Batch(NamedTuple):
    ids: Tensor
    shapes: Tensor
    is_text: Tensor
    """False where a row is padded."""
    spans: Tensor
    """Into the pieces of all rows, laid end to end."""
    labels: Tensor
    mentions: Tensor
    """(row, mention, first and last piece), padded with zeros."""
    entities: Tensor
    """(row, mention), padded with -1."""
    relations: Tensor
    """(row, source entity, target entity, type)"""


def encode(passage: Passage, splitter: Splitter) -> Iterator[Example]:
    """One example, unless the passage is too long for a batch."""
    sentences = split_sentences(passage.text)
    text = without_marks(Prose(passage.text, sentences).text)
    for pieces in splitter.windows(text, sentences, _LONGEST):
        yield _example(passage, pieces)


def _example(passage: Passage, pieces: Pieces) -> Example:
    labels = np.zeros(len(pieces.spans), np.int64)
    mentions = []
    for start, end, entity, is_certain in places_in(passage):
        for span in np.flatnonzero((pieces.offsets == (start, end)).all(axis=1))[:1]:
            labels[span] = (
                TYPES.index(passage.entities[entity].type) + 1 if is_certain else UNJUDGED
            )
            mentions.append((*pieces.spans[span], entity))
    return Example(passage, pieces, labels, mentions)


def in_groups(examples: Iterable[Example], random: Random) -> list[list[Example]]:
    """Group examples of like length, so that little is spent on padding."""
    by_length = defaultdict(list)
    for example in examples:
        by_length[_padded_length(example)].append(example)
    groups = []
    for length, alike in by_length.items():
        random.shuffle(alike)
        rows = _BATCH_PIECES // length
        groups += (alike[start : start + rows] for start in range(0, len(alike), rows))
    random.shuffle(groups)
    return groups


def collate(group: list[Example]) -> Batch:
    length = _padded_length(group[0])
    most_mentions = max(1, *(len(example.mentions) for example in group))
    most_entities = max(1, *(len(example.passage.entities) for example in group))
    ids, shapes = torch.zeros((2, len(group), length), dtype=torch.long)
    mentions = torch.tensor([0, 0, -1]).repeat(len(group), most_mentions, 1)
    relations = torch.zeros(len(group), most_entities, most_entities, len(RELATIONS))
    for row, (passage, pieces, _, places) in enumerate(group):
        ids[row, : len(pieces.ids)] = torch.tensor(pieces.ids)
        shapes[row, : len(pieces.ids)] = torch.tensor(pieces.shapes)
        mentions[row, : len(places)] = torch.tensor(places).reshape(-1, 3)
        for source, kind, target in statements_in(passage):
            relations[row, source, target, RELATIONS.index(kind)] = 1
    spans = np.concatenate([e.pieces.spans + row * length for row, e in enumerate(group)])
    labels = np.concatenate([example.labels for example in group])
    spans, labels = torch.from_numpy(spans), torch.from_numpy(labels)
    is_text = torch.arange(length) < torch.tensor([len(e.pieces.ids) for e in group])[:, None]
    places, entities = mentions[..., :2], mentions[..., 2]
    return Batch(ids, shapes, is_text, spans, labels, places, entities, relations)


def statements_in(passage: Passage) -> Iterator[tuple[int, str, int]]:
    """The relations, with those that have no direction both ways round."""
    for relation in passage.relations:
        yield relation.source, relation.type, relation.target
        if relation.type in UNDIRECTED:
            yield relation.target, relation.type, relation.source


def _padded_length(example: Example) -> int:
    return -(-len(example.pieces.ids) // _LENGTH_STEP) * _LENGTH_STEP
