"""The version of each stage whose output is stored: the one place that says when it is stale.

Raise a stage's number whenever the same input gives another output. `tests/versions` holds a digest
of each stage's output on fixed inputs, and fails if it changes under one number.
"""

import sys
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from sameas.core.digests import digest_of, digest_of_file

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Stage:
    number: int
    libraries: tuple[str, ...] = ()
    """The distributions whose releases can change its output."""
    uses: tuple["Stage", ...] = ()
    """The stages whose code or output it builds on."""
    weights: tuple[str, ...] = ()
    """The fitted files that it loads, from the root of the package."""

    @cached_property
    def version(self) -> str:
        """A digest of all of the above, for the key of what is stored. It imports no library."""
        inputs = (
            self.number,
            sys.version_info[:2],  # Which stands for the Unicode tables too.
            [_release_of(library) for library in self.libraries],
            [stage.version for stage in self.uses],
            [digest_of_file(_PACKAGE / file) for file in self.weights],
        )
        return digest_of(inputs)


@cache
def _release_of(library: str) -> str:
    return next((found.version for found in metadata.distributions(name=library)), "")


_PARSERS = (
    "chardet",
    "docutils",
    "lxml",
    "markdown-it-py",
    "mdit-py-plugins",
    "nbformat",
    "openpyxl",
    "pypdfium2",
    "python-docx",
    "python-pptx",
    "pyyaml",
)
_LEGAL_FORMS = "matching/names/legal_forms.tsv"
_RUNNER = "numpy", "onnxruntime", "tokenizers"

REDACTION = Stage(1)
READING = Stage(
    5,
    (*_PARSERS, "nicknames", "numpy", "rapidfuzz", "regex", "sentencex"),
    (REDACTION,),
    (_LEGAL_FORMS, "extract/links/weights.json"),
)
"""From bytes to evidence, but for the extractor: text, sentences, structure and local links."""

CONVERSION = Stage(1, ("ml-dtypes", "numpy", "onnx", "safetensors", "tokenizers"))
"""From a published checkpoint to an ONNX graph."""
EMBEDDING = Stage(1, (*_RUNNER, "fastembed"))
LOOKALIKES = Stage(1, uses=(EMBEDDING,), weights=("models/joint/centres.npz",))
"""The phrases that are like a schema's examples."""

RULES_EXTRACTOR = Stage(1, ("regex",))
NER_EXTRACTOR = Stage(1, _RUNNER, (RULES_EXTRACTOR,))
JOINT_EXTRACTOR = Stage(1, (*_RUNNER, "py3langid", "safetensors"), (RULES_EXTRACTOR,))
GLINER_EXTRACTOR = Stage(1, ("regex",))
LLM_EXTRACTOR = Stage(1, ("regex",))
"""From answers to evidence. The answers are found by their requests, and outlive any version."""

BUILD = Stage(3)
"""From evidence and ledger to graph, keys of names included. A store records the bare number."""
ANALYSIS = Stage(1, ("graspologic-native", "numpy", "py3langid", "scipy"))
"""Communities, ranks and the summary of a graph."""
NAME_INDEX = Stage(6, ("anyascii", "nicknames", "regex"), (BUILD,), (_LEGAL_FORMS,))
"""The stored candidate index: forms of names, their postings, and their uses in documents."""
SEARCH_INDEX = Stage(3, ("pystemmer", "regex"), (BUILD,))
QUESTIONS = Stage(
    2,
    ("rapidfuzz", "scipy"),
    (NAME_INDEX, EMBEDDING),
    ("matching/names/weights.json.gz", "matching/questions/weights.json"),
)

STAGES = {name: stage for name, stage in dict(globals()).items() if isinstance(stage, Stage)}
