from contextlib import ExitStack

import pytest

import tilewright as tw
from tests.support.studio import BrowserUser, Server, SocketClient


@pytest.fixture
def folder(tmp_path):
    """It holds field.twmap: open squares, with a start and a goal eight steps apart."""
    board = tw.Board(tw.Grid(9, 13))
    with board.edit() as edit:
        edit.mark("start", (4, 2))
        edit.mark("goal", (4, 10))
    (tmp_path / "maps").mkdir()
    tw.save(board, tmp_path / "maps" / "field.twmap")
    return tmp_path / "maps"


@pytest.fixture
def launch(folder):
    servers = []

    def start(*arguments):
        servers.append(Server(folder, *(arguments or ["field.twmap"])))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.communicate()


@pytest.fixture
def call():
    with ExitStack() as sockets:
        yield lambda server: SocketClient(sockets.enter_context(server.socket()))


@pytest.fixture
def visit(browser):
    users = []

    def open_page(server, **context):
        context = {"viewport": {"width": 1280, "height": 800}, **context}
        page = browser.new_page(reduced_motion="reduce", **context)
        users.append(BrowserUser(page, server.address))
        return users[-1]

    yield open_page
    for user in users:
        user.page.close()
    assert [fault for user in users for fault in user.faults] == []
