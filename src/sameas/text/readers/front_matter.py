"""The YAML or TOML block at the top of a Markdown file."""

import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple, cast

import yaml

from sameas.core.fields import as_item, join_items
from sameas.text.limits import MAX_DEPTH, is_too_deep

_BLOCK = re.compile(
    r"\s*(?P<fence>---|\+\+\+)[ \t]*\n(?P<fields>.{0,100000}?)"
    r"^(?:(?P=fence)|\.\.\.)[ \t]*(?:\n+|\Z)",
    re.DOTALL | re.MULTILINE,
)
_FIELD = re.compile(r"""["']?[\w.-]+["']?[ \t]*[:=]|\[""")
# tomllib spends the square of a dotted key's length on it.
_KEY = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_TOO_MANY_DOTS = re.compile(rf"(?:^|[\[{{,])(?:{_KEY}\.){{{MAX_DEPTH + 1}}}", re.MULTILINE)


class SplitPage(NamedTuple):
    metadata: dict[str, str]
    unparsed: str
    """A block of fields that is faulty or too deep, as written. It is not Markdown either."""
    body: str


class _PlainLoader(yaml.BaseLoader):
    """Keeps every value as it is spelled, and drops aliases, which can multiply the input."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> object:
        if node in self.constructed_objects:
            return ""
        return super().construct_object(node, deep)  # pyright: ignore


def split(source: str) -> SplitPage:
    if block := _BLOCK.match(source):
        if (fields := _fields(block["fields"], is_toml=block["fence"] == "+++")) is not None:
            return SplitPage(dict(_flatten(fields)), "", source[block.end() :])
        if _FIELD.match(block["fields"]):
            return SplitPage({}, block[0], source[block.end() :])
    return SplitPage({}, "", source)


def _fields(source: str, *, is_toml: bool) -> dict[str, object] | None:
    if not source.strip():
        return {}
    if is_toml and _TOO_MANY_DOTS.search(source):
        return None
    try:
        fields = tomllib.loads(source) if is_toml else yaml.load(source, _PlainLoader)
    except (ValueError, yaml.YAMLError, RecursionError):
        return None
    if is_too_deep(fields) or not isinstance(fields, dict):
        return None
    return cast(dict[str, object], fields)


def _flatten(fields: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flatten(cast(dict[str, object], value), f"{prefix}{key}.")
        else:
            yield prefix + key, _spelled(value)


def _spelled(value: object) -> str:
    if isinstance(value, list):
        items = cast(list[object], value)
        return join_items(as_item(i) if isinstance(i, str) else _spelled(i) for i in items)
    if isinstance(value, dict):
        return ", ".join(map(": ".join, _flatten(cast(dict[str, object], value))))
    return str(value)
