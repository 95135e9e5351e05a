"""Extracting on a Dask cluster. A document goes there as bytes, and its evidence comes back."""

import multiprocessing
import pickle
from concurrent.futures import Future
from functools import cache, partial
from importlib import import_module
from multiprocessing.util import Finalize

from sameas.core.cluster import Cluster, Unfit, WorkersDied, check_installation, installation
from sameas.core.errors import SameasError, Unreadable
from sameas.sources.files.processes import Processes
from sameas.sources.files.work import READING_SECONDS, Input, Outcome, Work

# One at work and one on its way, so that no thread waits for the network.
_SLOTS_A_THREAD = 2

# Those of a Dask worker. When it ends, it would otherwise wait for them to tire of idling.
_PROCESSES = Processes()
Finalize(None, _PROCESSES.close, exitpriority=100)


class ClusterPool:
    def __init__(self, cluster: Cluster, work: Work) -> None:
        self._cluster = cluster
        cluster.threads()  # It connects, or says why it cannot, before any file is read.
        # As bytes, so that a worker compares releases before it unpickles anything of ours.
        packed: bytes = import_module("cloudpickle").dumps(work)
        self._task = partial(_on_worker, installation(), work.extractor.fingerprint(), packed)

    def slots(self) -> int:
        return max(_SLOTS_A_THREAD * self._cluster.threads(), 1)

    def submit(self, document: Input) -> Future[Outcome]:
        return self._cluster.submit(self._task, pickle.dumps(document))

    def outcome(self, done: Future[Outcome]) -> Outcome:
        try:
            outcome = self._cluster.result(done)
        except WorkersDied:
            return Unreadable("several workers of the cluster died while they had it; ingest again")
        if isinstance(outcome, Unfit):
            raise outcome
        return outcome

    def close(self) -> None:
        """The connection is the run's."""


def _on_worker(release: dict[str, str], fingerprint: str, work: bytes, document: bytes) -> Outcome:
    check_installation(release)
    # Dask's workers are daemons, which may have no children lest these outlive them. Ours do not.
    multiprocessing.current_process().daemon = False
    return _PROCESSES.run(partial(_in_process, fingerprint, work), document, READING_SECONDS)


def _in_process(fingerprint: str, work: bytes, document: bytes) -> Outcome:
    try:
        checked = _checked(work, fingerprint)
    except SameasError as error:
        return Unfit(f"A worker of the cluster cannot extract as this machine does. {error}")
    return checked.outcome(pickle.loads(document))


@cache
def _checked(packed: bytes, fingerprint: str) -> Work:
    """This also fetches the model, if the worker lacks it."""
    work: Work = pickle.loads(packed)
    if work.extractor.fingerprint() != fingerprint:
        raise SameasError("Its extractor or model differs. Give every worker the same one.")
    return work
