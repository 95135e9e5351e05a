"""Small pages that need no script and no other file."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

_templates = Environment(
    loader=PackageLoader("sameas.web", "templates/plain"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
# The style sheet needs a token, so these bring their own.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'self'"


def wants_page(request: Request) -> bool:
    """Whether a person has opened the address in a browser."""
    return "text/html" in request.headers.get("accept", "")


def plain_page(
    name: str, status: int = 200, *, framed: bool = False, **values: object
) -> HTMLResponse:
    """Only one that is `framed` may be shown within another site."""
    policy = _POLICY if framed else f"{_POLICY}; frame-ancestors 'none'"
    page = _templates.get_template(f"{name}.html").render(values)
    return HTMLResponse(page, status, {"Content-Security-Policy": policy})
