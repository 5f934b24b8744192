"""Holds the library's includes to the order of folders in docs/architecture.md, and the core to standard C++."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORE_LIBRARIES = re.compile(r"[a-z_]+|(Eigen|fmt|hwy|nlohmann|tbb)/.*|(geos_c|stddef|stdint|utf8proc|xxhash|zstd)\.h")


def faults_in(path: Path, order: list[str]) -> list[str]:
    text = path.read_text()
    includes = re.findall(r'#include "pathground/(\w+)/', text)
    own = order.index(path.parent.name) if path.parent.name in order else len(order)
    faults = [f"includes {folder}, which comes after it" for folder in includes if order.index(folder) > own]
    if path.is_relative_to(ROOT / "lib/core"):
        faults += [f"includes <{name}>" for name in re.findall(r"#include <(.*)>", text)
                   if name in ("filesystem", "fstream") or not CORE_LIBRARIES.fullmatch(name)]
        faults += [f"names the flag {flag}" for flag in re.findall(r'"[^"\n]* (--[a-z][a-z-]+)', text)]
    return [f"{path.relative_to(ROOT)} {fault}" for fault in faults]


def main() -> None:
    order = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    folders = {path.name for layer in ("core", "files") for path in (ROOT / "lib" / layer / "pathground").iterdir()
               if path.is_dir()}
    if folders != set(order):
        sys.exit(f"docs/architecture.md and lib differ on the folders {sorted(folders ^ set(order))}")
    sources = [path for path in (ROOT / "lib").rglob("*") if path.suffix in (".h", ".cpp")]
    faults = [fault for path in sources for fault in faults_in(path, order)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
