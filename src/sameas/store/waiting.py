"""Waiting for other users of a store. It is done here and not in a driver, so Ctrl-C is heard."""

import logging
import time
from collections.abc import Callable

from sameas.core.errors import StoreUnavailable

log = logging.getLogger(__name__)

# A write lasts as long as one build of the graph.
WAIT_SECONDS = 600
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 2


def wait_until(succeeds: Callable[[], bool], obstacle: str) -> None:
    started, told = time.monotonic(), False
    while not succeeds():
        waited = time.monotonic() - started
        if waited > WAIT_SECONDS:
            raise StoreUnavailable(f"{obstacle}. Try again when it has finished.")
        if waited > _QUIET_SECONDS and not told:
            log.warning("%s. Waiting for it to finish.", obstacle)
            told = True
        time.sleep(_POLL_SECONDS)
