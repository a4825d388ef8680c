"""The build, the imports, and the examples in docstrings and docs."""

import doctest
import importlib
import os
import pkgutil
import shutil
import subprocess
import sys
from pathlib import Path

import tilewright as tw
from tilewright._kernels import build_info

PACKAGE = Path(tw.__file__).parent
CHECKOUT = Path(__file__).parent.parent


def test_routing_loads_numpy_and_nothing_heavier():
    program = (
        "import sys, numpy; before = set(sys.modules)\n"
        "import tilewright as tw; tw.route([[1, 1]], (0, 0), (0, 1))\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    outside = {name for name in loaded - sys.stdlib_module_names if "cython" not in name}
    assert outside <= {"tilewright", "numpy"}


def test_an_edited_kernel_is_never_run_from_its_old_build(tmp_path):
    kernels = tmp_path / "tilewright" / "_kernels"
    shutil.copytree(PACKAGE, kernels.parent)
    for pattern in ("*.pyx", "*.pxd", "*.h", "*.c"):
        for source in (CHECKOUT / "src/tilewright/_kernels").glob(pattern):
            shutil.copy(source, kernels)

    def import_the_copy():
        command = [sys.executable, "-c", "import tilewright"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert import_the_copy().returncode == 0
    with (kernels / "lattice.pxd").open("a") as source:
        source.write("# edited\n")
    assert "changed since their build. Run `pip install -e .`" in import_the_copy().stderr


def test_bounds_are_checked_exactly_when_that_was_asked_for():
    assert (os.environ.get("TILEWRIGHT_BOUNDS_CHECKS") == "1") == build_info.BOUNDS_CHECKED


def test_examples_in_docstrings():
    names = [module.name for module in pkgutil.walk_packages([str(PACKAGE)], "tilewright.")]
    names = ["tilewright", *(name for name in names if not name.endswith("__main__"))]
    public = {name: getattr(tw, name) for name in tw.__all__}
    results = [doctest.testmod(importlib.import_module(name), extraglobs=public) for name in names]
    assert sum(result.attempted for result in results) > 20
    assert sum(result.failed for result in results) == 0
