import pytest

import tilewright as tw
from tests.support.lessons import LessonPage


@pytest.fixture
def load(tmp_path):
    """Write some content under a name, and load it."""

    def write_and_load(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tw.load(path, **options)

    return write_and_load


@pytest.fixture
def open_lesson(browser, tmp_path):
    """Offline, and any error or request fails the test."""
    contexts, problems = [], []

    def save_and_open(board, *results, phone=False):
        tw.save(board, tmp_path / "lesson.html", *results)
        size = {"width": 390, "height": 844} if phone else {"width": 1366, "height": 768}
        contexts.append(browser.new_context(offline=True, viewport=size, has_touch=phone))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.goto((tmp_path / "lesson.html").as_uri())
        page.on("request", lambda request: problems.append(request.url))
        return LessonPage(page)

    yield save_and_open
    for context in contexts:
        context.close()
    assert not problems
