"""What holds for every format in the registry."""

import errno
import os

import pytest

import tilewright as tw
from tilewright.api.formats import FORMATS

READ = [entry.extensions[0] for entry in FORMATS if entry.read]
WRITTEN = [entry.extensions[0] for entry in FORMATS if entry.write]


@pytest.fixture(scope="module")
def level():
    return tw.generate("rogue", seed=1)


@pytest.mark.parametrize("extension", READ)
def test_missing_empty_and_oversized_files(tmp_path, extension):
    path = tmp_path / f"map{extension}"
    with pytest.raises(tw.InputError, match=f"map{extension}: There is no such file"):
        tw.load(path)
    path.touch()
    with pytest.raises(tw.InputError, match="The file is empty"):
        tw.load(path)
    os.truncate(path, 2**30 + 1)
    with pytest.raises(tw.InputError, match="the limit is 1,073,741,824"):
        tw.load(path)
    path.unlink()


@pytest.mark.parametrize("extension", WRITTEN)
def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch, level, extension):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / f"map{extension}"
    path.write_text("the old map")
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(tw.InputError, match=f"Cannot write .*map{extension}: No space"):
        tw.save(level, path, tw.wave(level, "start", "goal"))
    assert path.read_text() == "the old map"
    assert list(tmp_path.iterdir()) == [path]


def test_saving_keeps_a_link_and_the_files_permissions(tmp_path, level):
    target, link = tmp_path / "target.twmap", tmp_path / "link.twmap"
    target.touch(0o600)
    link.symlink_to(target)
    tw.save(level, link)
    assert link.is_symlink()
    assert (target.stat().st_mode & 0o777, tw.load(target)) == (0o600, level)


@pytest.mark.parametrize(
    ("name", "message"),
    [("map.doc", "Cannot write .doc files. Use one of .twmap"), ("no/map.csv", "no folder")],
)
def test_bad_destinations_are_refused(tmp_path, level, name, message):
    with pytest.raises(tw.InputError, match=message):
        tw.save(level, tmp_path / name)


def test_a_writer_says_what_it_leaves_out(tmp_path, caplog):
    board = tw.generate("scatter", seed=1)
    with board.edit() as edit:
        edit.set_attribute("name", (0, 0), "Dale")
        edit.mark("gold", (0, 0))
    tw.save(board, tmp_path / "map.txt")
    for loss in ("masks of forest", "markers gold", "layout='even-q'", "attributes name"):
        assert loss in caplog.text
