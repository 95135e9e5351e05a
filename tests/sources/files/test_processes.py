"""The processes that work on documents."""

import threading
import time

from loky.backend.queues import Queue

from sameas.sources.files.processes import Processes


def test_closing_leaves_no_thread_for_the_exit_to_cut_short(monkeypatch):
    feed, feeders = Queue._feed, []

    def feed_and_linger(*arguments):
        feeders.append(threading.current_thread())
        feed(*arguments)
        time.sleep(0.3)

    monkeypatch.setattr(Queue, "_feed", feed_and_linger)
    processes = Processes()
    assert processes.run(abs, -1, reading_seconds=60) == 1
    processes.close()
    assert [thread.is_alive() for thread in feeders] == [False]
