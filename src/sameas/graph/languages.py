"""The language of a text."""

from typing import Any, cast

UNDETERMINED = "und"

_SAMPLE = 2000
_FEWEST_BYTES = 80
"""Of letters. With less to go on, the classifier guesses."""


def language(text: str) -> str:
    """Its ISO 639 code. The middle of a document is likelier to be prose than its top."""
    start = max((len(text) - _SAMPLE) // 2, 0)
    sample = text[start : start + _SAMPLE]
    if len("".join(filter(str.isalpha, sample)).encode()) < _FEWEST_BYTES:
        return UNDETERMINED
    import py3langid  # pyright: ignore[reportMissingTypeStubs]

    return cast(Any, py3langid).classify(sample)[0]
