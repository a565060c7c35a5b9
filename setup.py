"""Compile the kernels. BLOCKMOD_CHECKED=1 builds them with bounds checks on."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CHECKED = os.environ.get("BLOCKMOD_CHECKED") == "1"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
# Without fused multiply-adds, every processor rounds alike and one seed gives one answer.
GCC_FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing"]
FLAGS = ["/O2"] if sys.platform == "win32" else GCC_FLAGS

kernels = [
    Extension(f"blockmod.kernels.{source.stem}", [source.as_posix()], extra_compile_args=FLAGS)
    for source in sorted(Path("_core/blockmod/kernels").glob("*.pyx"))
]

setup(
    packages=[*find_packages("_core"), "nx_blockmod", "igraph_blockmod"],
    package_dir={"blockmod": "_core/blockmod"},
    ext_modules=cythonize(
        kernels,
        include_path=["_core"],
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives=DIRECTIVES,
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
