"""Writing beside a file, and then taking its place, so that a failure leaves the old one."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tilewright.errors import InputError
from tilewright.files.paths import check_confined, check_not_input


@contextmanager
def drafts_for(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a draft beside each path. They replace the paths only if the whole block succeeds."""
    for path in paths:
        check_confined(path)
    # Through any symbolic link, so that the link itself survives.
    targets = [Path(os.path.realpath(path)) for path in paths]
    for path, target in zip(paths, targets, strict=True):
        if os.path.isdir(target):  # noqa: PTH112 (which never raises)
            raise InputError(f"Cannot write {path}: it is a folder. Choose another name.")
    drafts = [target.with_name(f".tilewright-{secrets.token_hex(8)}.tmp") for target in targets]
    try:
        yield drafts
        for path in paths:  # now, as drawing reads files too
            check_not_input(path)
        for path, target, draft in zip(paths, targets, drafts, strict=True):
            with writing(path):
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def folders_for(paths: Iterable[Path]) -> Iterator[None]:
    """Make their missing folders. One that is still empty afterward is removed."""
    missing = {path.parent for path in paths if not path.parent.is_dir()}
    try:
        for folder in missing:
            check_confined(folder)
            with writing(folder):
                folder.mkdir()
        yield
    finally:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def synced(draft: Path) -> Iterator[IO[bytes]]:
    """A new file, which is on the disk when the block ends."""
    with draft.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_all(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are on the disk. A missing folder is made."""
    with drafts_for(list(contents)) as drafts:
        for (path, content), draft in zip(contents.items(), drafts, strict=True):
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with synced(draft) as file:
                    file.write(content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a message that names the file."""
    try:
        yield
    except OSError as error:
        is_refused = isinstance(error, PermissionError)
        advice = "Close it in any other program, check" if is_refused else "Check"
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. {advice} the folder's permissions "
            "and free space, or write elsewhere."
        ) from error
