"""Text that crosses the command line: what is printed, and the TOML that is read."""

import os
import subprocess
import sys

import tilewright as tw


def test_a_redirected_map_is_utf8_and_reads_back(tmp_path):
    command = [sys.executable, "-m", "tilewright", "generate", "crypt", "--seed", "1"]
    variables = os.environ | {"PYTHONIOENCODING": "cp1252", "NO_COLOR": "1"}
    printed = subprocess.run(command, env=variables, capture_output=True, check=True).stdout
    assert "≀" in printed.decode("utf-8")
    (tmp_path / "a.txt").write_bytes(printed)
    shallows = tw.load(tmp_path / "a.txt").masks("shallows") != 0
    assert shallows.any()
    assert tw.generate("crypt", seed=1).masks("shallows")[shallows].all()


def test_an_old_windows_console_gets_its_colors_from_rich(run, monkeypatch):
    printed = []
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setattr("rich.console.Console.print", lambda _, text, **how: printed.append(text))
    outcome = run("generate maze --seed 1 --rows 5 --cols 7")
    assert "\x1b" not in outcome.out + printed[0].plain
    assert len(printed[0].plain.splitlines()) == 5
    assert printed[0].spans


def test_a_theme_in_a_code_page_is_refused_and_not_garbled(run, tmp_path):
    (tmp_path / "theme.toml").write_bytes('# A crypt\ntitle = "Склеп"\n'.encode("cp1251"))
    outcome = run("generate theme.toml --seed 1")
    assert outcome.code == 2
    assert "TOML is UTF-8, and line 2 of this file is not" in outcome.err
