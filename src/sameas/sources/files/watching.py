"""Which paths of a folder change, as the operating system tells it."""

import logging
import os
import stat
import time
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

import watchfiles

from sameas.text import gitignore
from sameas.text.screening import is_link, is_real_folder

log = logging.getLogger(__name__)

_TICK_MS = 250
_QUIET_MS = 50
"""A save is over when nothing has changed for this long."""
_LONGEST_WAIT_MS = 500
_RESTART_SECONDS = 1

Events = set[tuple[watchfiles.Change, str]]


def changed_paths(
    root: Path, ignored: Collection[Path], stop: Event | None
) -> Generator[set[Path]]:
    """Yield what has changed since the last yield, which after a quiet moment is nothing.

    Whenever changes may have been missed, as at the start, that is `root` itself.
    """
    polling = None
    while not (stop and stop.is_set()):
        try:
            yield from _while_it_stands(root, ignored, stop, polling)
        except (FileNotFoundError, RuntimeError):  # It is gone, or a name in it is not UTF-8.
            yield {root}
            time.sleep(_RESTART_SECONDS)
        except OSError as error:
            if polling:
                raise
            log.warning("Cannot watch %s (%s), so it is polled, which is slower.", root, error)
            polling = True


def _while_it_stands(
    root: Path, ignored: Collection[Path], stop: Event | None, polling: bool | None
) -> Iterator[set[Path]]:
    """Until the folder is replaced, which the system's watch would not follow."""
    # An editor saves a file by putting another in its place, so its folder is watched.
    folder = root if root.is_dir() else root.parent
    identity = _identity(folder)
    batches = watchfiles.watch(
        folder,
        watch_filter=None,
        debounce=_LONGEST_WAIT_MS,
        step=_QUIET_MS,
        stop_event=stop,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        force_polling=polling,
        recursive=folder == root,
        ignore_permission_denied=bool(polling),
    )
    with closing(batches):
        if next(batches, None) is None:  # Only now is the watch in place.
            return
        rules, links = _Polled(gitignore.files_above(root)), _Polled(_links_in(root))
        yield {root}
        for events in batches:
            if (watchfiles.Change.deleted, str(folder)) in events or _identity(folder) != identity:
                return
            paths = {p for p in _paths(events) if p.is_relative_to(root) and p not in ignored}
            if paths:  # No event names a link when the file that it leads to changes.
                paths |= links.changed()
                links.add(link for path in paths for link in _links_in(path))
            yield {root} if rules.changed() else paths


def _paths(events: Events) -> Iterator[Path]:
    """Some systems call a folder modified whenever an entry is, which would have it all read."""
    paths = [(change, Path(path)) for change, path in events]
    parents = {path.parent for _, path in paths}
    for change, path in paths:
        is_modified = change is watchfiles.Change.modified
        if not (is_modified and (path in parents or _only_its_entries_changed(path))):
            yield path


def _only_its_entries_changed(path: Path) -> bool:
    """New permissions set a folder's time of change, and not that of modification."""
    with suppress(OSError):
        status = path.lstat()
        return stat.S_ISDIR(status.st_mode) and status.st_ctime_ns == status.st_mtime_ns
    return False


class _Polled:
    """Files for which no event comes, so that they must be looked at."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._states: dict[Path, object] = {}
        self.add(paths)

    def add(self, paths: Iterable[Path]) -> None:
        self._states.update((path, _state(path)) for path in paths)

    def changed(self) -> set[Path]:
        found = {path for path, state in self._states.items() if _state(path) != state}
        self.add(found)
        return found


def _links_in(path: Path) -> Iterator[Path]:
    """The links at or below a path, but for those to folders, which are not followed."""
    if is_real_folder(path):
        for folder, _, names in os.walk(path):
            yield from filter(is_link, (Path(folder, name) for name in names))
    elif is_link(path):
        yield path


def _state(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _identity(folder: Path) -> tuple[int, int]:
    status = folder.stat()
    return status.st_dev, status.st_ino
