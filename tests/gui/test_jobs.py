"""The worker's ordering, error delivery and garbage collection."""

import gc
import threading
import weakref

import pytest

from lsqgui.gui.jobs import Worker


@pytest.fixture
def worker(qapp):
    worker = Worker()
    yield worker
    worker.stop_tasks()


@pytest.mark.parametrize(("preemptible", "expected"), [(True, [3]), (False, [1, 3])])
def test_latest_request_replaces_queued_job(worker, preemptible, expected):
    release_event = threading.Event()
    results = []
    worker.submit_task(lambda: release_event.wait(10) and 1, results.append, preemptible)
    worker.submit_task(lambda: 2, results.append)
    worker.submit_task(lambda: 3, results.append)
    release_event.set()
    assert worker.wait_until_idle(10)
    assert results == expected


def test_task_error_is_raised_on_gui_thread(worker):
    worker.submit_task(lambda: 1 / 0, pytest.fail)
    with pytest.raises(ZeroDivisionError):
        worker.wait_until_idle(10)
    assert not worker.busy


def test_cycles_are_collected_on_gui_thread_during_job(worker, qtbot):
    class Node:
        def __init__(self):
            self.cycle = self

    release_event = threading.Event()
    finalizer_threads = []

    def allocate_cycles():
        for _ in range(2 * gc.get_threshold()[0]):
            weakref.finalize(Node(), lambda: finalizer_threads.append(threading.current_thread()))
        release_event.wait(30)

    worker.submit_task(allocate_cycles, lambda _: None)
    qtbot.waitUntil(lambda: bool(finalizer_threads))
    assert worker.busy
    release_event.set()
    assert worker.wait_until_idle(10)
    assert set(finalizer_threads) == {threading.main_thread()}
    assert gc.isenabled()
