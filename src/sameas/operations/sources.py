"""Which source a run feeds, and the guard against emptying one by accident."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from sameas.errors import SameasError
from sameas.store.documents import Document, Source

_FEW = 10


def source_for(known: Mapping[str, Source], location: Path, kind: str, name: str | None) -> Source:
    here = [s for s in known.values() if s.location == str(location) and s.kind == kind]
    if name is None and here:
        return here[0]
    chosen = (location.name or "root") if name is None else name
    if not chosen.strip() or "/" in chosen or not (chosen + str(location)).isprintable():
        raise SameasError(
            f"{chosen!r} cannot name a source. "
            "Give --source a name without a slash, and use a path that is valid text."
        )
    old = known.get(chosen)
    if old is None:
        return Source(chosen, kind, str(location))
    if old.kind != kind or name is None:
        moved = f"If it has moved here, pass --source {chosen}. " if old.kind == kind else ""
        raise SameasError(
            f"The source {chosen} is {old.location}, and this is {location}. "
            f"{moved}To keep both, give this one another name with --source."
        )
    return replace(old, location=str(location))


def file_of(document: Document, source: Source) -> Path:
    root = Path(source.location)
    return root if root.is_file() else root / document.id.removeprefix(f"{source.name}/")


def guard_removals(source: Source, removed: int, held: int, things: str) -> None:
    """An unmounted drive must not empty the graph."""
    if removed and (removed == held or removed > max(held / 2, _FEW)):
        raise SameasError(
            f"This run would remove {removed} of the {held} {things} of {source.name}. "
            f"Check that {source.location} is what you meant, and if so pass --allow-removals."
        )
