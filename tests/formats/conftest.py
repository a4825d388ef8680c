import pytest

import tilewright as tw


@pytest.fixture
def load(tmp_path):
    """Write some content under a name, and load it."""

    def write_and_load(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tw.load(path, **options)

    return write_and_load
