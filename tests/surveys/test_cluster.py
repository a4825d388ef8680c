"""A real Dask scheduler and its workers, each in a process of its own, on loopback."""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import tilewright as tw
from tests.support import surveys

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard")
SEEDS = 900


@pytest.fixture
def start(tmp_path):
    processes = []

    def start_one(*command):
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield start_one
    for process in processes:
        process.kill()
        process.wait()


def wait_until(condition):
    deadline = time.monotonic() + surveys.TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.long
def test_no_seed_is_lost_or_doubled_when_a_worker_is_killed(tmp_path, start):
    dask, card = (sys.executable, "-m", "dask"), tmp_path / "scheduler.json"
    own_ports = ("--port", "0", "--dashboard-address", "127.0.0.1:0")
    start(*dask, "scheduler", *LOOPBACK, *own_ports, "--scheduler-file", card)
    wait_until(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    flags = (*LOOPBACK, "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path)
    doomed, _ = (start(*dask, "worker", address, *flags) for _ in range(2))
    count_workers = "import distributed, sys; distributed.Client(sys.argv[1]).wait_for_workers(2)"
    assert start(sys.executable, "-c", count_workers, address).wait(surveys.TIMEOUT) == 0
    survey = start(*surveys.command("--seeds", f"0:{SEEDS}", "--scheduler", address, "-o", "a.csv"))
    surveys.wait_for_results(tmp_path / "a.csv.part", survey)
    doomed.kill()
    assert not (tmp_path / "a.csv").exists()
    assert survey.wait(surveys.TIMEOUT) == 0
    with ThreadPoolExecutor(1) as thread:
        tw.survey("maze", range(SEEDS), table=tmp_path / "b.csv", executor=thread, rows=9, cols=11)
    table = (tmp_path / "a.csv").read_text()
    assert [int(line.split(",")[0]) for line in table.splitlines()[1:]] == list(range(SEEDS))
    assert table == (tmp_path / "b.csv").read_text()


@pytest.mark.parametrize("lets_in", [False, True])
@pytest.mark.long
def test_an_unreachable_scheduler_is_an_error(tmp_path, lets_in):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if lets_in:
            deaf.listen()
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        command = surveys.command("--seeds", "0:9", "--scheduler", address, "-o", "a.csv")
        ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert ended.stderr.startswith(f"Error: Cannot reach a Dask scheduler at '{address}'")
    assert not list(tmp_path.iterdir())
