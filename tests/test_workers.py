"""Worker processes can be cancelled, and a crash spoils only its own task."""

import os
import time

import pytest

from tilewright.workers import CRASHES, WorkerPool


def test_a_cancelled_task_frees_its_worker():
    with WorkerPool(1, "spawn") as pool:
        first = pool.submit(os.getpid).result(60)
        endless = pool.submit(time.sleep, 3600)
        while not endless.running():
            time.sleep(0.01)
        assert endless.cancel()
        assert pool.submit(os.getpid).result(60) != first


def test_the_pool_works_on_after_a_crash():
    with WorkerPool(1, "spawn") as pool:
        with pytest.raises(CRASHES):
            pool.submit(os._exit, 1).result(60)
        assert pool.submit(abs, -3).result(60) == 3
