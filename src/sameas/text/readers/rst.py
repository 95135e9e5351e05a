"""reStructuredText, with Sphinx's directives and roles. docutils parses it, and runs nothing."""

import re
from collections.abc import Iterator
from html import escape
from itertools import count
from typing import cast

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.transforms import references
from docutils.utils import new_document
from msgspec.structs import replace

from sameas.core.errors import Unreadable
from sameas.core.evidence import Content
from sameas.text.limits import enforce
from sameas.text.readers import html
from sameas.text.readers.rst_directives import STRIKES_NEXT, text_only

MAX_SOURCE = 5_000_000
MAX_LINE = 100_000
MAX_SUBSTITUTION = 1_000
MAX_FAULTS = 1_000
"""Each mark that is never closed costs docutils the rest of its paragraph."""

_NEVER = 5
_WARNING, _ERROR = 2, 3
_TRANSFORMS = (
    references.Substitutions,
    references.PropagateTargets,
    references.AnonymousHyperlinks,
    references.IndirectHyperlinks,
    references.ExternalTargets,
)
_UNREAD = (nodes.comment, nodes.substitution_definition, nodes.footnote_reference, nodes.image)
_TITLE = re.compile(r"(?:([^\w\s])\1*+\n)?(?P<words>.*\w.*+)\n([^\w\s])\3*+")
_NO_BLOCKS = (nodes.Inline, nodes.tgroup, nodes.thead, nodes.tbody, nodes.colspec)
_TAGS = {
    "literal": "code", "math": "code", "option_string": "code", "list_item": "li",
    "bullet_list": "ul", "enumerated_list": "ol", "table": "table", "row": "tr",
}  # fmt: skip


def from_source(source: str) -> Content:
    enforce(len(source), MAX_SOURCE, "characters of reStructuredText")
    if any(len(line.expandtabs()) > MAX_LINE for line in source.splitlines()):
        raise Unreadable(f"a line is over the limit of {MAX_LINE:,} characters; wrap it")
    document = _parse(source)
    metadata = dict(_opening_fields(document))
    return replace(html.from_source(_as_html(document, level=0)), metadata=metadata)


def _parse(source: str) -> nodes.document:
    settings = get_default_settings(Parser)  # Unlike a publisher, this reads no docutils.conf.
    settings.report_level = settings.halt_level = _NEVER
    settings.file_insertion_enabled = False
    settings.line_length_limit = MAX_LINE
    document = new_document("", settings)
    faults = count(1)

    def note(message: nodes.system_message) -> None:
        if message["level"] >= _WARNING and next(faults) > MAX_FAULTS:
            raise Unreadable(
                f"its markup has over {MAX_FAULTS:,} faults; mend them, or use --read-as NAME=text"
            )

    document.reporter.attach_observer(note)
    with text_only():
        Parser().parse(source, document)
    # Sphinx defines references and substitutions elsewhere.
    document.reporter.detach_observer(note)
    settings.line_length_limit = MAX_SUBSTITUTION  # The one setting bounds both.
    document.transformer.add_transforms(_TRANSFORMS)
    document.transformer.apply_transforms()
    return document


def _opening_fields(node: nodes.Element) -> Iterator[tuple[str, str]]:
    """Those above the title or just under it, which Sphinx and docutils take for metadata."""
    first = next((c for c in node.children if not isinstance(c, nodes.PreBibliographic)), None)
    if isinstance(first, nodes.section) and isinstance(node, nodes.document):
        yield from _opening_fields(first)
    elif isinstance(first, nodes.field_list):
        for name, body in (field.children for field in first.children):
            yield name.astext(), html.from_source(_as_html(body, level=0)).text


def _as_html(node: nodes.Node, level: int) -> str:
    """Not docutils' own writer, which opens images and adds words and messages of its own."""
    if not isinstance(node, nodes.Element):
        return escape(node.astext())
    level += isinstance(node, nodes.section)
    inner = "".join(_as_html(child, level) for child in _shown(node))
    match node:
        case nodes.literal_block() if title := _misplaced_title(node):
            return f"<h{min(level + 1, 6)}>{escape(title)}</h{min(level + 1, 6)}>"
        case nodes.literal_block() | nodes.doctest_block() | nodes.math_block():
            return f"<pre>{escape(node.astext())}</pre>"
        case nodes.raw():
            return node.astext()
        case nodes.title() if isinstance(node.parent, nodes.section):
            return f"<h{min(level, 6)}>{inner}</h{min(level, 6)}>"
        case nodes.title() if isinstance(node.parent, nodes.table):
            return f"<caption>{inner}</caption>"
        case nodes.reference() if node.get("refuri"):
            return f'<a href="{escape(node["refuri"])}">{inner}</a>'
        case nodes.entry():
            rows, columns = node.get("morerows", 0) + 1, node.get("morecols", 0) + 1
            return f'<td rowspan="{rows}" colspan="{columns}">{inner}</td>'
        case nodes.field():
            return _field(node, level)
        case nodes.line():
            return f"{inner}<br>"
        case _ if tag := _TAGS.get(str(node.tagname)):
            return f"<{tag}>{inner}</{tag}>"
        case _ if isinstance(node, _NO_BLOCKS):
            return inner
        case _:
            return f"<div>{inner}</div>"


def _shown(node: nodes.Element) -> Iterator[nodes.Node]:
    if isinstance(node, nodes.system_message):
        # After an error, the message holds the only copy of the source that did not parse.
        if node["level"] >= _ERROR:
            yield from (each for each in node.children if isinstance(each, nodes.literal_block))
    elif not isinstance(node, nodes.field):
        is_footnote = isinstance(node, nodes.footnote)
        unread = (*_UNREAD, nodes.label) if is_footnote else _UNREAD
        for before, child in zip([None, *node.children], node.children, strict=False):
            is_struck = isinstance(before, nodes.comment) and before.get(STRIKES_NEXT)
            if not (is_struck or isinstance(child, unread)):
                yield child


def _misplaced_title(block: nodes.literal_block) -> str:
    """docutils refuses a title that skips a level, or stands in a directive. Sphinx allows some."""
    found = isinstance(block.parent, nodes.system_message) and _TITLE.fullmatch(block.astext())
    return found["words"] if found else ""


def _field(field: nodes.field, level: int) -> str:
    """`:Owner: Ida Roe` is one line. A field with no value is a flag for Sphinx."""
    name, body = cast(list[nodes.Element], field.children)
    if body.children and isinstance(first := body.children[0], nodes.paragraph):
        first.insert(0, nodes.Text(f"{name.astext()}: "))
    elif body.children:
        body.insert(0, nodes.paragraph(text=f"{name.astext()}:"))
    return _as_html(body, level)
