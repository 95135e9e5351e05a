"""What the pages share: templates, and reading what their scripts send."""

from typing import Annotated, TypeVar
from zlib import crc32

import msgspec
from fastapi import Depends, Request
from jinja2 import Environment, PackageLoader, StrictUndefined

from sameas.core.errors import SameasError
from sameas.core.evidence import NO_NAME
from sameas.schema import default_schema
from sameas.web.users import user_of

T = TypeVar("T")

_COLOURS = 10


def _colour(type: str) -> str:
    """The class that colours a type. Those of the default schema all differ."""
    known = [*default_schema().types]
    number = known.index(type) if type in known else crc32(type.encode())
    return f"colour{number % _COLOURS}" if type else ""


def _named(spelling: str) -> str:
    return spelling or NO_NAME


_templates = Environment(
    loader=PackageLoader("sameas.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["json"] = lambda value: msgspec.json.encode(value).decode()
_templates.filters["colour"] = _colour
_templates.filters["named"] = _named


def render(request: Request, template: str, **values: object) -> str:
    """Every address in a template starts with `root`, under which the store is served."""
    root = request.scope["root_path"]
    page = _templates.get_template(f"{template}.html")
    return page.render(values, root=root, may_write=user_of(request).may_write)


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]


def read(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SameasError(f"The request is malformed: {error}. Reload the page.") from error
