"""AsciiDoc, as Asciidoctor reads it with no attributes given. Includes are not followed.

Python's parsers for it are either copyleft or unfinished, so this one writes the HTML itself.
"""

from msgspec.structs import replace

from sameas.core.evidence import Content
from sameas.text.limits import enforce
from sameas.text.readers import front_matter, html, links
from sameas.text.readers.asciidoc.blocks import Blocks
from sameas.text.readers.asciidoc.directives import preprocessed
from sameas.text.readers.asciidoc.inline import Inline

MAX_SOURCE = 5_000_000


def from_source(source: str) -> Content:
    enforce(len(source), MAX_SOURCE, "characters of AsciiDoc")
    page = front_matter.split(source)
    lines = preprocessed(line.rstrip() for line in page.body.split("\n"))
    blocks = Blocks(lines, Inline())
    header, attributes = blocks.header()
    content = links.resolved(page.unparsed + html.from_fragment(header + blocks.html()))
    return page.describe(replace(content, metadata=attributes))
