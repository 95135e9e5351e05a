"""The Dask cluster of a run, which extraction and matching share."""

import logging
import re
import sys
import time
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, TypeVar

from sameas.core.digests import digest_of, digest_of_file
from sameas.core.errors import MissingExtra, SameasError
from sameas.core.versions import STAGES

log = logging.getLogger(__name__)

T = TypeVar("T")

_CONNECT_SECONDS = 10
_SAME_EVERYWHERE = "Install the same sameas and libraries on the scheduler and every worker."
_MATCHING = Path(__file__).parents[1] / "matching"


class Unfit(SameasError):
    """A worker would not give the bytes that this machine gives."""


class WorkersDied(SameasError):
    """Dask has given up on a task, after it killed several workers."""


class Cluster:
    """It connects when it is first used."""

    def __init__(self, address: str, held: ExitStack) -> None:
        self._address, self._held = address, held
        self._threads: int | None = None
        self._counted_at = 0.0

    def threads(self) -> int:
        """How many the workers have now. If there are none, it says so."""
        client = self._client
        if self._threads is None or time.monotonic() - self._counted_at >= 1:
            with self._while_connected():
                threads = sum(client.nthreads().values())
            if threads == 0 and self._threads != 0:
                log.warning("The cluster at %s has no worker. Waiting for one.", self._address)
            self._threads, self._counted_at = threads, time.monotonic()
        return self._threads or 0

    def submit(self, task: Callable[..., T], *arguments: object) -> Future[T]:
        """Pass data as bytes, or Dask searches it for keys and rebuilds its tuples."""
        executor = self._executor
        with self._while_connected():
            return executor.submit(task, *arguments)

    def keep(self, make: Callable[..., object], *arguments: object) -> object:
        """Make a value that stays there, and is made again if it is lost. Pass it to `submit`."""
        client = self._client
        with self._while_connected():
            return client.submit(make, *arguments, pure=False)

    def result(self, task: Future[T]) -> T:
        while not wait([task], 1).done:
            self.threads()
        try:
            return task.result()
        except Unfit:
            raise
        except import_module("distributed").KilledWorker as error:
            raise WorkersDied(
                f"Several workers of the cluster at {self._address} died during one task. "
                "See their logs: they may need more memory."
            ) from error
        except CancelledError as error:
            raise self._lost() from error
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(".")
            raise SameasError(
                f"The cluster at {self._address} cannot do the work ({cause}). {_SAME_EVERYWHERE}"
            ) from error

    @cached_property
    def _client(self) -> Any:
        try:
            dask: Any = import_module("distributed")
        except ImportError as error:
            raise MissingExtra("A cluster", "cluster") from error
        # The client logs the stack of each failure that it also raises.
        noise = logging.getLogger("distributed.client")
        self._held.callback(noise.setLevel, noise.level)
        noise.setLevel(logging.CRITICAL)
        config: Any = import_module("dask.config")
        quiet = {"distributed.admin.large-graph-warning-threshold": "1TB"}
        self._held.enter_context(config.set(quiet))
        try:
            if not self._address.strip():  # Dask would start a cluster of its own.
                raise ValueError("the address is empty")
            client = dask.Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise SameasError(
                f"Cannot reach a Dask scheduler at {self._address!r}: {error}. Check that it is "
                "running, and give its address as tcp://HOST:PORT."
            ) from error
        self._held.callback(client.close)
        return client

    @cached_property
    def _executor(self) -> Any:
        return self._client.get_executor(pure=False)

    @contextmanager
    def _while_connected(self) -> Generator[None]:
        try:
            yield
        except Exception as error:
            raise self._lost() from error

    def _lost(self) -> SameasError:
        return SameasError(
            f"Lost the Dask scheduler at {self._address}. No version was made, and anything that "
            "was extracted is kept, so run the command again when it is back."
        )


_current = ContextVar[Cluster | None]("cluster", default=None)


@contextmanager
def on_cluster(address: str | None) -> Generator[None]:
    """Have the block's work done at this scheduler. Without an address, it is done here."""
    with ExitStack() as held:
        token = _current.set(None if address is None else Cluster(address, held))
        held.callback(_current.reset, token)
        yield


def current_cluster() -> Cluster | None:
    return _current.get()


@cache
def installation() -> dict[str, str]:
    """The versions that two machines must share. Two checkouts can bear one release number."""
    stages = {name: stage.number for name, stage in STAGES.items()}
    # Scores are never cached, so no stage's number stands for the code that gives them.
    code = digest_of([stages, sorted(map(digest_of_file, _MATCHING.rglob("*.py")))])
    required = (line for line in metadata.requires("sameas") or () if ";" not in line)
    libraries = sorted(re.split(r"[^\w.-]", line)[0] for line in required)
    return {
        "sameas": f"{metadata.version('sameas')} (code {code[:12]})",
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        **{library: metadata.version(library) for library in libraries},
    }


def check_installation(wanted: dict[str, str]) -> None:
    """On a worker, before it unpickles anything of ours."""
    here = installation()
    for part, version in wanted.items():
        if here.get(part) != version:
            raise Unfit(
                f"A worker of the cluster has {part} {here.get(part, 'missing')}, and this machine "
                f"has {version}, so their results could differ. {_SAME_EVERYWHERE}"
            )
