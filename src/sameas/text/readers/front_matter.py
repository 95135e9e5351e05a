"""The YAML or TOML block at the top of a page."""

import json
import re
import tomllib
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple, cast

import yaml
from msgspec.structs import replace

from sameas.core.errors import Unreadable
from sameas.core.evidence import Content
from sameas.core.fields import join_items
from sameas.text.limits import MAX_DEPTH, is_too_deep

# A licence or a linter's settings may stand above it, in comments.
_OPENING = r"(?>\s*+<!--(?s:.{0,5000}?)-->)*+\s*+(?P<fence>---|\+\+\+)(?:ya?ml)?[ \t]*+\n"
_BLOCK = re.compile(
    rf"{_OPENING}(?P<fields>.{{0,100000}}?)"
    r"^(?:(?P=fence)|\.\.\.)[ \t]*(?:\n+|\Z)",
    re.DOTALL | re.MULTILINE,
)
_NAME = r"""["']?[\w.-]++(?: [\w.-]++){0,2}["']?[ \t]*+[:=]"""
_FIELD = re.compile(rf"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+{_NAME}|\[")
_UNCLOSED = re.compile(_OPENING + _NAME)
_PLAIN_LINE = re.compile(rf"( *+(?:- ++)?{_NAME}|[ ]*+-) ++(\S.*)")
_TABS = re.compile(rf"^[ \t]*+(?:-[ \t]++)?(?:{_NAME}[ \t]*+)?|(?<![ \t])[ \t]++$", re.MULTILINE)
_MOST_SLIPS = 10
# tomllib spends the square of a dotted key's length on it.
_KEY = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_TOO_MANY_DOTS = re.compile(rf"(?:^|[\[{{,])(?:{_KEY}\.){{{MAX_DEPTH + 1}}}", re.MULTILINE)
_TOO_DEEP = f"it nests over {MAX_DEPTH} deep"


class SplitPage(NamedTuple):
    fields: dict[str, object]
    body: str
    unparsed: str = ""
    """A block of fields that is faulty or too deep, as written. It is not Markdown either."""
    fault: str = ""

    def describe(self, content: Content) -> Content:
        """The content with these fields as its title and metadata."""
        metadata = {key: _spelled(value) for key, value in self.fields.items()}
        lists = [key for key, value in self.fields.items() if isinstance(value, list)]
        return replace(
            content,
            title=metadata.get("title") or content.title,
            metadata=content.metadata | metadata,
            lists=(*(key for key in content.lists if key not in metadata), *lists),
            unread_front_matter=self.fault,
        )


class _RepeatedKey(yaml.MarkedYAMLError):
    """YAML forbids it, but PyYAML would keep the last value without a word."""


class _PlainLoader(yaml.BaseLoader):
    """Keeps every value as it is spelled, and drops aliases, which can multiply the input."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> object:
        if node in self.constructed_objects:
            return ""
        return super().construct_object(node, deep)  # pyright: ignore

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen: dict[str, object] = {}
        for key, value in node.value:
            if (
                isinstance(key.value, str)
                and seen.setdefault(key.value, value.value) != value.value
            ):
                raise _RepeatedKey(problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def split(source: str) -> SplitPage:
    source = re.sub(r"\r\n?", "\n", source)
    if not (block := _BLOCK.match(source)):
        fault = "it is not closed within 100,000 characters" if _UNCLOSED.match(source) else ""
        return SplitPage({}, source, fault=fault)
    parse = _from_toml if block["fence"] == "+++" else _from_yaml
    first_line = source.count("\n", 0, block.start("fields")) + 1
    try:
        fields = (
            parse(block["fields"], first_line) if block["fields"].strip() else dict[str, object]()
        )
        if is_too_deep(fields):
            fault = _TOO_DEEP
        elif isinstance(fields, dict):
            return SplitPage(dict(_flatten(cast(dict[str, object], fields))), source[block.end() :])
        else:
            fault = "it has no lines of the form `key: value`"
    except RecursionError:
        fault = _TOO_DEEP
    except Unreadable as error:
        fault = str(error)
    if _FIELD.match(block["fields"]):
        return SplitPage({}, source[block.end() :], block[0], fault)
    return SplitPage({}, source)  # It is prose between two rules.


def _from_toml(source: str, first_line: int) -> object:
    """The parsers' own messages are never passed on, as they quote text that is not redacted."""
    if _TOO_MANY_DOTS.search(source):
        raise Unreadable(_TOO_DEEP)
    try:
        return tomllib.loads("\n" * (first_line - 1) + source)
    except ValueError as error:
        place = re.search(r"at line \d+(?=, column \d+\)$)", str(error))
        raise Unreadable(f"it is not valid TOML {place[0] if place else ''}".strip()) from None


def _from_yaml(source: str, first_line: int) -> object:
    """Forgives tabs, and a value that lacks its quotes, as in `title: Outage: day two`."""
    quoted: set[int] = set()
    while True:
        try:
            return yaml.load(source, _PlainLoader)
        except _RepeatedKey as error:
            line = first_line + _line_of(error)
            raise Unreadable(f"line {line} gives a key a second value") from None
        except (ValueError, yaml.YAMLError) as error:
            line = _line_of(error)
        mended = _TABS.sub(lambda found: found[0].expandtabs(4), source)
        if mended == source and line not in quoted and len(quoted) < _MOST_SLIPS:
            mended = _with_quotes(source, line)
            quoted.add(line)
        if mended == source:
            raise Unreadable(f"it is not valid YAML at line {first_line + line}")
        source = mended


def _line_of(error: Exception) -> int:
    mark = getattr(error, "problem_mark", None)
    return mark.line if mark else 0


def _with_quotes(source: str, line: int) -> str:
    lines = source.split("\n")
    if line < len(lines) and (field := _PLAIN_LINE.fullmatch(lines[line])):
        lines[line] = f"{field[1]} {json.dumps(field[2], ensure_ascii=False)}"
    return "\n".join(lines)


def _flatten(fields: dict[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flatten(cast(dict[str, object], value), f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return join_items(_items(cast(list[object], value)))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _items(value: object) -> Iterator[str]:
    """Those of a list, and of the lists and tables in it."""
    if isinstance(value, list):
        for item in cast(list[object], value):
            yield from _items(item)
    elif isinstance(value, dict):
        for key, inner in _flatten(cast(dict[str, object], value)):
            yield f"{key}: {_spelled(inner)}"
    else:
        yield _spelled(value)
