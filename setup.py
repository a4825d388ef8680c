"""Compiles the kernels. Everything else about the package is in pyproject.toml."""

import os
import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

KERNELS = Path("src/tilewright/_kernels")
OLDEST_PYTHON_ABI = "0x030B0000"
BOUNDS_CHECKED = os.environ.get("TILEWRIGHT_BOUNDS_CHECKS") == "1"
# One copy of Cython's memoryview support serves every kernel, which halves the build.
SHARED_SUPPORT = "tilewright._kernels._tilewright_cython"
C_SOURCES = {"block_steps": ("block_avx2.c", "block_sse41.c", "block_neon.c", "block_plain.c")}
# Fused multiply-add rounds differently, which would break ties differently by processor. Standard C
# also makes 32-bit x86 round every double that it assigns.
GCC_FLAGS = ["-ffp-contract=off", "-std=c11"]
GCC_FLAGS += ["-O1", "-g1"] if BOUNDS_CHECKED else ["-O3", "-g0"]

fingerprint = runpy.run_path(str(KERNELS / "freshness.py"))["fingerprint"]


def kernel(name: str, sources: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        include_dirs=[str(KERNELS)],
        define_macros=[
            ("Py_LIMITED_API", OLDEST_PYTHON_ABI),
            ("TW_FINGERPRINT", f"{fingerprint(str(KERNELS))}u"),
            ("TW_BOUNDS_CHECKED", str(int(BOUNDS_CHECKED))),
        ],
        extra_compile_args=[] if sys.platform == "win32" else GCC_FLAGS,
        py_limited_api=True,
    )


class BuildKernels(build_ext):
    """Runs Cython only when the kernels are built. An install runs this file three times."""

    def run(self) -> None:
        translated = cythonize(
            self.extensions,
            build_dir="build/cython",
            include_path=["src"],
            nthreads=os.cpu_count() if sys.platform == "linux" else 0,
            force=True,  # file times are no proof that a build is current
            shared_utility_qualified_name=SHARED_SUPPORT,
            compiler_directives={
                "language_level": 3,
                "boundscheck": BOUNDS_CHECKED,
                "initializedcheck": BOUNDS_CHECKED,
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
            },
        )
        sources = {extension.name: extension.sources for extension in translated}
        for extension in self.extensions:
            extension.sources = sources[extension.name]
        super().run()


extensions = [kernel(SHARED_SUPPORT, [])]
for source in sorted(KERNELS.glob("*.pyx")):
    paths = [source, *(KERNELS / name for name in C_SOURCES.get(source.stem, ()))]
    extensions.append(kernel(f"tilewright._kernels.{source.stem}", list(map(str, paths))))

setup(
    ext_modules=extensions,
    cmdclass={"build_ext": BuildKernels},
    options={
        "build_ext": {"force": True, "parallel": os.cpu_count()},
        "bdist_wheel": {"py_limited_api": "cp311"},
    },
)
