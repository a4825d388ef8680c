"""Every example and every link of the README and the docs."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tilewright as tw
from tests.support.studio import Server, SocketClient
from tilewright.cli import main

CHECKOUT = Path(__file__).parent.parent
PAGES = {page.name: page for page in (CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md")))}
TEXTS = {name: page.read_text("utf-8") for name, page in PAGES.items()}
# The public maps that examples name.
BORROWED = {
    "warehouse.map": "mapf/warehouse-10-20-10-2-1.map",
    "warehouse.scen": "mapf/warehouse-10-20-10-2-1-random-1.scen",
}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", TEXTS[name], re.MULTILINE | re.DOTALL)


def commands(name):
    lines = (line for block in blocks(name, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("tilewright")]


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(CHECKOUT / "examples", "examples")
    return tmp_path


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "pycon")])
def test_the_python_examples(name, workplace):
    text = TEXTS[name].replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {"tw": tw}, name, str(PAGES[name]), 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.long
@pytest.mark.parametrize("name", [name for name in PAGES if commands(name)])
def test_the_commands(name, workplace, request):
    for arguments in commands(name):
        for borrowed in BORROWED.keys() & set(arguments):
            shutil.copyfile(request.getfixturevalue("corpus") / BORROWED[borrowed], borrowed)
        if arguments[0] == "studio":
            server = Server(workplace, *arguments[1:])
            with server.socket() as socket:
                assert SocketClient(socket).board["rows"] > 0
            server.stop()
        else:
            assert main(arguments) == 0, arguments


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", TEXTS[name]):
        path = PAGES[name].parent / target if target else PAGES[name]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{target}#{anchor}"
    assert name == "README.md" or f"docs/{name}" in TEXTS["README.md"]


@pytest.mark.long
def test_one_script_redraws_every_picture(tmp_path, browser):
    subprocess.run([sys.executable, "-m", "docs.draw_pictures", tmp_path], cwd=CHECKOUT, check=True)
    kept = {path.name for path in (CHECKOUT / "docs" / "pictures").iterdir()}
    shown = set(re.findall(r"pictures/([\w.-]+)", "".join(TEXTS.values())))
    assert {path.name for path in tmp_path.iterdir()} == kept == shown


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ga", "gather"),
        ("generate cr", "crypt"),
        ("generate world --pla", "--players"),
        ("route a --movement wa", "walker"),
        ("generate world --shape is", "islands"),
    ],
)
def test_bash_completes_commands_generators_and_flags(completion, line, offered):
    words = f"tilewright {line}"
    press_tab = (
        f'COMP_LINE="{words}"; COMP_POINT={len(words)}; COMP_WORDS=({words}); '
        f"COMP_CWORD={len(line.split())}; "
        '$(complete -p tilewright | sed -E "s/.*-F ([^ ]+).*/\\1/"); echo "${COMPREPLY[@]}"'
    )
    printed = subprocess.check_output(
        ["bash"],
        input=f'PATH="{Path(sys.executable).parent}:$PATH"\n{completion}\n{press_tab}',
        text=True,
    )
    assert printed.split() == [offered]


@pytest.fixture(scope="module")
def completion():
    if not shutil.which("bash"):
        pytest.skip("bash is not installed")
    command = [sys.executable, "-m", "tilewright", "completion", "bash"]
    return subprocess.check_output(command, text=True)
