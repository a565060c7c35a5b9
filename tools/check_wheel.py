"""Check that a wheel holds every module, kernel and type stub of this tree, and no C."""

import re
import sys
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parents[1]

expected = {"blockmod/kernels/_runtime (compiled)"}
for package in (ROOT / "_core/blockmod", ROOT / "nx_blockmod", ROOT / "igraph_blockmod"):
    expected |= {f"{package.name}/py.typed", f"{package.name}/__init__.pyi"}
    for path in package.rglob("*.py*"):
        name = path.relative_to(package.parent).as_posix()
        if path.suffix == ".pyx":
            expected |= {name.replace(".pyx", ".pyi"), name.replace(".pyx", " (compiled)")}
        elif path.suffix in (".py", ".pyi"):
            expected.add(name)

with ZipFile(sys.argv[1]) as wheel:
    files = [name for name in wheel.namelist() if not re.search(r"\.dist-info/|/$", name)]
found = {re.sub(r"\.[^./]+\.(so|pyd)$", " (compiled)", name) for name in files}
if found != expected:
    sys.exit(f"missing: {sorted(expected - found)}\nunexpected: {sorted(found - expected)}")
