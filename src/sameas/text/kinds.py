"""The kind of file that a name shows, or why files of that name are not read."""

from pathlib import PurePosixPath

from sameas.core.settings import FileRules

KINDS = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "mdx",
    ".rst": "rst",
    ".rest": "rst",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
    ".ipynb": "notebook",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
    ".pptx": "pptx",
    ".xlsx": "xlsx",
    ".odt": "odt",
    ".epub": "epub",
    ".eml": "eml",
}
FACTS_SUFFIX = ".facts.jsonl"
IMAGE = "an image"
NO_RULES = FileRules()

_BINARY_KINDS = {"pdf", "docx", "pptx", "xlsx", "odt", "epub"}
_OLD_OFFICE_SUFFIXES = {".doc", ".ppt", ".xls"}
_TEMPLATE_SUFFIXES = {".erb", ".hbs", ".in", ".j2", ".jinja", ".liquid", ".njk", ".tmpl", ".tpl"}
_IMAGE_SUFFIXES = {
    ".avif", ".bmp", ".emf", ".eps", ".gif", ".heic", ".heif", ".ico", ".jpeg", ".jpg", ".png",
    ".psd", ".svg", ".tif", ".tiff", ".webp", ".wmf",
}  # fmt: skip


def kind_of(name: str, rules: FileRules = NO_RULES) -> str:
    """The file kind that a name shows, or "" if that kind is not read. The longest ending wins."""
    dotted = f".{file_name(name).lower()}"
    if endings := [ending for ending in rules.read_as if dotted.endswith(f".{ending}")]:
        return rules.read_as[max(endings, key=len)]
    return KINDS.get(_suffix(name), "")


def format_of(name: str, rules: FileRules) -> tuple[str, str]:
    """A file's kind and the encoding that it was given: all that reading needs but its bytes."""
    kind = kind_of(name, rules)
    return kind, "" if kind in _BINARY_KINDS else rules.encoding


def is_facts_file(name: str) -> bool:
    return name.lower().endswith(FACTS_SUFFIX)


def why_unsupported(name: str) -> str:
    suffix = _suffix(name)
    if suffix in _IMAGE_SUFFIXES:
        return IMAGE
    if suffix == ".jsonl":
        return f".jsonl files are not read, unless they hold facts and end in {FACTS_SUFFIX}"
    if suffix in _OLD_OFFICE_SUFFIXES:
        return f"{suffix} files are not read; save it as {suffix}x"
    if suffix in _TEMPLATE_SUFFIXES and (inner := _suffix(PurePosixPath(name).stem)) in KINDS:
        return f"templates are not read, unless you give --read-as {inner}{suffix}={KINDS[inner]}"
    return f"{suffix} files are not read" if suffix else "files without a suffix are not read"


def _suffix(name: str) -> str:
    stem, dot, suffix = file_name(name).rpartition(".")
    return dot + suffix.lower() if stem and suffix else ""


def file_name(key: str) -> str:
    """Without pathlib, which would take longer than the rest of screening a file."""
    return key.rstrip("/").rpartition("/")[2]
