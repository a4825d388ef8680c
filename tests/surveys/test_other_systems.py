"""What differs on Windows and macOS: workers are spawned."""

import subprocess
import sys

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


def test_a_script_with_no_main_guard_is_told_so(tmp_path):
    script = AT_A_PROMPT.replace('("spawn")', '("spawn", force=True)')
    (tmp_path / "script.py").write_text(script.replace(', measures={"size": size}', ""))
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert "if __name__ == '__main__'" in done.stdout
