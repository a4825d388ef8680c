"""What differs on Windows and macOS: workers are spawned, and pipes carry messages."""

import subprocess
import sys

from tilewright.surveys.crews import LocalCrew

AT_A_PROMPT = """
import multiprocessing
import tilewright as tw
multiprocessing.set_start_method("spawn")
def size(board):
    return board.grid.rows
try:
    tw.survey("maze", range(2), measures={"size": size}, workers=1)
except tw.InputError as error:
    print(error)
"""


def test_a_measure_typed_at_a_prompt_is_told_to_move_into_a_module():
    done = subprocess.run([sys.executable, "-c", AT_A_PROMPT], capture_output=True, text=True)
    assert "size was defined interactively" in done.stdout
    assert "Put it in a module" in done.stdout
    assert not done.stderr


def test_workers_are_dismissed_by_one_byte(monkeypatch):
    crew, sent = LocalCrew(1), []
    monkeypatch.setattr(crew._dismisser, "send_bytes", sent.append)
    crew.close()
    assert list(map(len, sent)) == [1]
