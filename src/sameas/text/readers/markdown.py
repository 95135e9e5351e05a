"""Markdown as GitHub shows it, with what common dialects add. It is read by way of HTML."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import PurePosixPath

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from sameas.core.errors import Unreadable
from sameas.core.evidence import Content
from sameas.text.layout import blocks
from sameas.text.limits import MAX_DEPTH
from sameas.text.readers import front_matter, html, links
from sameas.text.readers.dialects import dialects_plugin
from sameas.text.readers.embedded_html import escape_placeholders

_WIKI_LINK = re.compile(
    r"(?P<embed>!?)\[\[(?P<page>[^\s\[\]|][^\[\]|\n]*+)\|?(?P<words>[^\[\]\n]*+)]]"
)
_INNER_TILDE = re.compile(r"(?<=[^\s~(\[*_])~(?=\w)")
# Not a break that the author forced, nor one before a label, as in "Owner: Ida".
_SOFT_BREAK = re.compile(r"(?<!  )(?<!\\)\n(?![ \t*_]*+\w++[*_]*+:(?!//))")


class _Parser(MarkdownIt):
    """Leaves link targets and their words as written, since no browser will follow them."""

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def normalizeLinkText(self, link: str) -> str:  # noqa: N802
        return link


class _Renderer(RendererHTML):
    """Each method renders the tokens of its name."""

    def softbreak(self, tokens: Sequence[Token], idx: int, options: object, env: object) -> str:
        """People put a fact on each line as often as they wrap, but not inside a link."""
        return " " if tokens[idx].level else "<br>"

    def image(self, tokens: Sequence[Token], idx: int, options: object, env: object) -> str:
        """A figure's description is its caption. That of a badge or an icon would split a name."""
        words = (tokens[idx].children or []) if len(tokens) == 1 else []
        return escape("".join(" " if word.tag == "br" else word.content for word in words))


def from_source(source: str) -> Content:
    page = front_matter.split(source)
    text = page.unparsed + html.from_fragment(_parser().render(page.body))
    return page.describe(links.resolved(text))


@cache
def _parser() -> MarkdownIt:
    extras = dict.fromkeys(("html", "alerts", "strikethrough_single_tilde"), True)
    options = {**extras, "maxNesting": MAX_DEPTH + 2}
    parser = _Parser("js-default", options, renderer_cls=_Renderer)
    parser.use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    for footnote_mark in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(footnote_mark, _nothing)
    parser.inline.ruler.after("image", "wiki_link", _wiki_link)
    parser.inline.ruler.before("strikethrough", "inner_tilde", _inner_tilde)
    parser.core.ruler.after("block", "depth", _refuse_deep_nesting)
    parser.use(dialects_plugin)  # Last, so that the depth of what it opens is checked too.
    parser.core.ruler.before("inline", "unwrap", _unwrap)
    parser.core.ruler.push("placeholders", escape_placeholders)
    return parser


def _nothing(*_: object) -> str:
    return ""


def _refuse_deep_nesting(state: StateCore) -> None:
    """Past its own limit, the parser drops text without a word."""
    if any(token.nesting == 1 and token.level > MAX_DEPTH for token in state.tokens):
        raise Unreadable(f"its lists or quotes nest over {MAX_DEPTH} deep; flatten them")


def _unwrap(state: StateCore) -> None:
    """Rejoin wrapped lines that hold links or tags. Once those are gone, they do not look full."""
    for token in state.tokens:
        text = token.content
        if token.type == "inline" and "\n" in text and re.search(r"\][(\[\]]|</", text):
            stretches = (text[span.start : span.end] for span, _ in blocks(text))
            token.content = "\n".join(_SOFT_BREAK.sub(" ", stretch) for stretch in stretches)


def _inner_tilde(state: StateInline, silent: bool) -> bool:
    """A lone tilde inside a word strikes nothing out: it is a range, a subscript or `HEAD~1`."""
    if not _INNER_TILDE.match(state.src, state.pos, state.posMax):
        return False
    state.pending += "" if silent else "~"
    state.pos += 1
    return True


def _wiki_link(state: StateInline, silent: bool) -> bool:
    """[[Page]], [[folder/Page#Section]] or [[Page|words]]. After a "!", a file is embedded."""
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    page, _, section = found["page"].strip().partition("#")
    file = PurePosixPath(page)
    if not silent and not (found["embed"] and file.suffix):
        state.push("link_open", "a", 1).attrSet("href", found["page"])
        words = found["words"].strip() or file.name.removesuffix(".md") or section
        state.push("text", "", 0).content = words
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True
