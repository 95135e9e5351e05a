"""AsciiDoc's blocks as HTML: sections, paragraphs, lists, delimited blocks and tables."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from html import escape
from textwrap import dedent

from sameas.core.dates import parse_date
from sameas.core.errors import Unreadable
from sameas.text.limits import MAX_DEPTH
from sameas.text.readers.asciidoc import tables
from sameas.text.readers.asciidoc.directives import ATTRIBUTE_ENTRY
from sameas.text.readers.asciidoc.inline import Inline
from sameas.text.readers.markup import STRUCK_CLASS

_DELIMITER = re.compile(r"([-.=*_+/])\1{3,}|--|[|,:!]={3,}|```[^`]*")
_OPTIONS = re.compile(r"\[(?:\[[\w:][^\]]*\]|([\w.#%{,\"'][^\]]*|))\]")
_ROLES = re.compile(r"""^[\w.#%-]++(?!=)|\brole=(?:"[^"]*|[^,]*)""")
_BLOCK_TITLE = re.compile(r"\.(\.?[^\s.].*)")
_HEADING = re.compile(r"(={1,6}|#{1,6})[ \t]++(.+)")
_UNDERLINES = "=-~^+"
_SHOWS_NO_TEXT = re.compile(r"(?:image|video|audio|toc)::.*\]|'{3,}|<{3,}|---|\*\*\*|\* \* \*|\+")
_ITEM = re.compile(r"\s*+(?:-|\*{1,5}|\.{1,5}|\d{1,9}\.|<(?:\d+|\.)>)[ \t]++(.*)")
_NUMBERED = re.compile(r"\s*+(?:\d*+\.++|<\S+>)\s")
_TERM = re.compile(r"\s*+(\S.{0,500}?)(?::{2,4}|;;)(?:[ \t]++(.*))?")
_LABEL = re.compile(r"\A(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): |^> ?", re.MULTILINE)
_CALLOUTS = re.compile(r"(?:(?://|#|;;) ?)?(?:<(?:\d{1,3}|\.)> ?){1,9}$", re.MULTILINE)
_HARD_BREAKS = ("hardbreaks", "hardbreaks-option")
_CODE_STYLES = ("source", "listing", "literal", "stem")


class Blocks:
    def __init__(self, lines: Iterable[str], inline: Inline, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable(f"its blocks nest over {MAX_DEPTH} deep; close those left open")
        self._lines, self._inline, self._depth = deque(lines), inline, depth

    def header(self) -> tuple[str, dict[str, str]]:
        """Take the title, and the lines about it: authors, revision and the attributes' values."""
        pieces: list[str] = []
        names: list[str] = []
        revision: dict[str, str] = {}
        self._take(lambda line: not line or _is_comment(line))
        while self._lines and (line := self._lines[0]):
            if entry := ATTRIBUTE_ENTRY.fullmatch(line):
                self._lines.popleft()
                self._define(entry)
                names.append(entry["name"].lower())
            elif _is_comment(line):
                self._lines.popleft()
            elif line.startswith("= ") and not pieces:
                pieces.append(self._block(self._lines.popleft(), "", ""))
            elif 0 < len(pieces) < 3 and line[0].isalnum() and not _is_markup(line):
                if len(pieces) == 2 and (date := parse_date(line)):  # As in "v1.0, 2024-03-15".
                    revision["revdate"] = date
                pieces.append(f"<p>{self._inline.html(self._lines.popleft())}</p>")
            else:
                break
        return "".join(pieces), revision | {name: self._inline.value(name) for name in names}

    def html(self) -> str:
        body = "".join(self._blocks())
        notes = () if self._depth else self._inline.footnotes
        return body + "".join(f"<p>{note}</p>" for note in notes)

    def _blocks(self) -> Iterator[str]:
        options: list[str] = []  # The attribute lists above the next block.
        title = ""
        while self._lines:
            line = self._lines.popleft()
            if not line or _is_comment(line):
                continue
            if found := _OPTIONS.fullmatch(line):
                options += filter(None, [found[1]])
            elif found := ATTRIBUTE_ENTRY.fullmatch(line):
                self._define(found)
            elif found := _BLOCK_TITLE.fullmatch(line):
                title += f"<p>{self._inline.html(found[1])}</p>"
            else:
                block = self._styled(title, line, ",".join(options))
                roles = (role for each in options for role in _ROLES.findall(each))
                yield "" if any(map(STRUCK_CLASS.search, roles)) else block
                options, title = [], ""
        yield title

    def _styled(self, title: str, line: str, options: str) -> str:
        style = re.split(r"[,.#%]", options)[0]
        block = title + self._block(line, style, options)
        if style == "comment":
            return ""
        if style in ("quote", "verse"):
            attribution = options.partition(",")[2].replace('"', "")
            block += f"<p>{self._inline.html(attribution)}</p>"
        return block

    def _block(self, line: str, style: str, options: str) -> str:
        if _DELIMITER.fullmatch(line):
            return self._delimited(line, style, options)
        if _SHOWS_NO_TEXT.fullmatch(line):
            return ""
        if found := _HEADING.fullmatch(line):
            return self._heading(found[2].removesuffix(f" {found[1]}"), len(found[1]))
        if level := self._underlined(line):
            return self._heading(line, level)
        if style in _CODE_STYLES:
            return self._code([line, *self._take(bool)], options)
        if _is_item(line):
            tag = "ol" if _NUMBERED.match(line) else "ul"
            return f"<{tag}>{''.join(self._items(line))}</{tag}>"
        lines = [line, *self._take(_goes_on)]
        if line[0].isspace() and style != "normal":
            return self._code(dedent("\n".join(lines)).split("\n"), options)
        keeps_lines = "hardbreaks" in options or any(map(self._inline.is_set, _HARD_BREAKS))
        text = self._text(lines)
        return "<p>" + (text.replace("\n", "<br>") if keeps_lines else text) + "</p>"

    def _delimited(self, opening: str, style: str, options: str) -> str:
        closing = "```" if opening[0] == "`" else opening
        lines = self._take(closing.__ne__)
        if self._lines:
            self._lines.popleft()
        if opening[0] == "/":
            return ""
        if opening[0] in "|,:!":
            rows = tables.rows_of(lines, opening, options)
            return f"<table>{''.join(map(self._row, rows))}</table>"
        if style in _CODE_STYLES or (opening[0] in "-.`" and opening != "--"):
            return self._code(lines, options)
        return "\n".join(lines) if opening[0] == "+" else self._nested(lines)

    def _items(self, line: str) -> Iterator[str]:
        while True:
            if item := _ITEM.fullmatch(line):
                yield f"<li>{self._text([item[1], *self._take(_goes_on_in_list)])}</li>"
            elif term := _TERM.fullmatch(line):
                if not term[2]:
                    self._take("".__eq__)  # The description may follow a blank line.
                words = self._text([term[2] or "", *self._take(_goes_on_in_list)]).strip()
                yield f"<li>{self._inline.html(term[1])}{words and ': '}{words}</li>"
            self._take("".__eq__)
            if not (self._lines and _is_item(self._lines[0])):
                return
            line = self._lines.popleft()

    def _row(self, cells: Iterable[tables.SourceCell]) -> str:
        return "<tr>" + "".join(self._inline.counted(self._cell(cell)) for cell in cells) + "</tr>"

    def _cell(self, cell: tables.SourceCell) -> str:
        if cell.style == "a" or "\n" in cell.source:
            inner = self._nested(cell.source.split("\n"))
        else:
            inner = self._inline.html(cell.source)
        inner = f"<code>{inner}</code>" if cell.style == "m" else inner
        return f'<td rowspan="{cell.rows}" colspan="{cell.columns}">{inner}</td>'

    def _underlined(self, line: str) -> int:
        """The level of a heading in the older form, or 0. It takes the underline."""
        below = self._lines[0] if self._lines else ""
        is_rule = len(below) > 1 and len(set(below)) == 1 and below[0] in _UNDERLINES
        if not (is_rule and abs(len(below) - len(line)) <= 1 and re.match(r"[^\s.]", line)):
            return 0
        return _UNDERLINES.index(self._lines.popleft()[0]) + 1

    def _heading(self, text: str, level: int) -> str:
        return f"<h{level}>{self._inline.html(text)}</h{level}>"

    def _code(self, lines: Iterable[str], options: str) -> str:
        code = _CALLOUTS.sub("", "\n".join(lines))
        code = self._inline.substituted(code) if "attributes" in options else code
        return f"<pre>{escape(code)}</pre>"

    def _text(self, lines: Iterable[str]) -> str:
        text = "\n".join(line for line in lines if not _is_comment(line))
        return self._inline.html(_LABEL.sub("", text))

    def _nested(self, lines: Iterable[str]) -> str:
        return f"<div>{Blocks(lines, self._inline, self._depth + 1).html()}</div>"

    def _define(self, entry: re.Match[str]) -> None:
        parts = [entry["value"] or ""]
        while parts[-1].endswith(" \\") and self._lines:
            parts.append(self._lines.popleft().strip())
        self._inline.define(entry["name"], " ".join(part.removesuffix(" \\") for part in parts))

    def _take(self, belongs: Callable[[str], object]) -> list[str]:
        taken: list[str] = []
        while self._lines and belongs(self._lines[0]):
            taken.append(self._lines.popleft())
        return taken


def _is_comment(line: str) -> bool:
    return line.startswith("//") and not line.startswith("///")


def _is_item(line: str) -> bool:
    return bool(_ITEM.fullmatch(line) or _TERM.fullmatch(line)) and not _is_comment(line)


def _is_markup(line: str) -> bool:
    return bool(_SHOWS_NO_TEXT.fullmatch(line) or _is_item(line) or _LABEL.match(line))


def _goes_on(line: str) -> bool:
    return line not in ("", "+") and not (_DELIMITER.fullmatch(line) or _OPTIONS.fullmatch(line))


def _goes_on_in_list(line: str) -> bool:
    return _goes_on(line) and not _is_item(line)
