"""The converted models on this machine. Finding one that is ready imports nothing heavy.

A model lies in a folder named by the digest of its content. Beside those, small `.ref` files say
which digest a hub name, or a folder in a given state, stands for.
"""

import hashlib
import os
import shutil
from functools import cache
from importlib.resources import files
from pathlib import Path

from platformdirs import user_cache_path

from sameas.models.card import CARD_FILE, GRAPH_FILE, TOKENIZER_FILE, Architecture
from sameas.models.errors import ModelUnavailable
from sameas.models.sources import SOURCE_FILES, download, local_folder


def converted(model: str, architecture: Architecture = "BertForTokenClassification") -> Path:
    """Return the folder of a hub name's or a folder's int8 form, making it if need be."""
    folder = local_folder(model)
    root = Path(os.environ.get("SAMEAS_CACHE") or user_cache_path("sameas")) / "models"
    try:
        reference = root / f"{_digest(architecture, _state_of(folder) if folder else model)}.ref"
        if ready := _follow(reference):
            return ready

        from filelock import FileLock

        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "convert.lock"):
            return _follow(reference) or _install(
                model, architecture, folder or download(model), reference
            )
    except OSError as error:
        fix = "Check that the path is accessible (SAMEAS_CACHE moves the cache)"
        raise ModelUnavailable(model, str(error), fix) from error


def _follow(reference: Path) -> Path | None:
    if not reference.is_file():
        return None
    target = reference.parent / reference.read_text()
    return target if _is_complete(target) else None


def _is_complete(target: Path) -> bool:
    return all((target / name).is_file() for name in (GRAPH_FILE, TOKENIZER_FILE, CARD_FILE))


def _install(model: str, architecture: Architecture, source: Path, reference: Path) -> Path:
    """Convert beside the target and rename, so that a kill leaves nothing half made in use."""
    from sameas.models.convert import convert

    target = reference.parent / _digest(architecture, _content_of(source))
    if not _is_complete(target):
        draft = reference.parent / "draft"
        for stale in (draft, target):
            shutil.rmtree(stale, ignore_errors=True)
        draft.mkdir()
        convert(model, architecture, source, draft)
        draft.rename(target)
    draft_reference = reference.with_suffix(".draft")
    draft_reference.write_text(target.name)
    draft_reference.replace(reference)
    return target


def _source_files(folder: Path) -> list[Path]:
    return [folder / name for name in SOURCE_FILES if (folder / name).is_file()]


def _state_of(folder: Path) -> str:
    """Changes whenever a file does, and costs no reading."""
    stats = ((path, path.stat()) for path in _source_files(folder))
    return repr([(str(path), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats])


def _content_of(folder: Path) -> str:
    digests: dict[str, str] = {}
    for path in _source_files(folder):
        with path.open("rb") as file:
            digests[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return repr(digests)


def _digest(architecture: Architecture, text: str) -> str:
    return hashlib.sha256(f"{_recipe()}{architecture}{text}".encode()).hexdigest()[:32]


@cache
def _recipe() -> str:
    """The code that converts: when it changes, models are converted again."""
    package = files("sameas.models")
    return "".join(
        package.joinpath(name).read_text(encoding="utf-8") for name in ("convert.py", "bert.py")
    )
