import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Property tests draw the same cases on every run. TILEWRIGHT_EXAMPLES=5000 looks further.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("TILEWRIGHT_EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell ignores Ctrl-C in a job that it runs in the background, and so would our commands.
signal.signal(signal.SIGINT, signal.default_int_handler)

CHECKOUT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpus():
    """A folder of maps that other people made. docs/development.md says what it holds."""
    folder = Path(os.environ.get("TILEWRIGHT_CORPUS", CHECKOUT.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip(f"no corpus of real maps at {folder}; set TILEWRIGHT_CORPUS")
    return folder


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


@pytest.fixture(scope="session")
def office():
    return program("libreoffice", "soffice")


@pytest.fixture(scope="session")
def tiled():
    """Runs one of Tiled's programs. Its exit status says little, so look at what it writes."""
    paths = {name: program(name) for name in ("tiled", "tmxrasterizer")}
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}

    def run(name, *arguments):
        subprocess.run([paths[name], *arguments], env=environment, capture_output=True, timeout=120)

    return run


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture(scope="session", autouse=True)
def sprite_cache(tmp_path_factory):
    """Tests neither read nor fill the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TILEWRIGHT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI has all that any test needs, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr[-1]}"
    return report
