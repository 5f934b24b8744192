"""Runs the manual: every ```sh and ```python block, page by page, on stand-ins for the files that a reader would bring.

A ```json block that follows "<!-- file: NAME -->" is saved under that name first, and checked against its schema.
Blocks that install or build are marked ```bash, and are not run.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)

STAND_INS = """
to16="gdal_translate -q -ot UInt16 -scale 0 600 0 65535 --config GDAL_PAM_ENABLED NO"
make_world --size 513 --relief 30 --ground world.tif
gdalwarp -q -t_srs EPSG:4326 -r bilinear -dstnodata -9999 world.tif dem.tif
ogr2ogr -t_srs EPSG:4326 lines.geojson data/sample/roads.geojson
$to16 -of ENVI world.tif terrain.raw
$to16 -of PNG -srcwin 0 0 505 505 world.tif landscape.png
$to16 -of ENVI world.tif heights.r16
mkdir tiles
for x in 0 1; do for y in 0 1; do
    $to16 -of ENVI -srcwin $((x * 256)) $((y * 256)) 257 257 world.tif tiles/land_x${x}_y${y}.r16
done; done
rm ./*.hdr tiles/*.hdr
echo '{"roads": [{"spline": true, "points": [[30, 40], [250, 280], [480, 300]]}]}' >world-roads.json
pathground conform terrain.raw world-roads.json made.raw --height-range 0:600 --axes godot --mesh track.obj -q
sed -i 's/^g .*/g track/' track.obj
pathground restore made.raw heights.exr -q
rm made.*
cp data/sample/ground.tif data/sample/roads.geojson .
"""


def shell(script: str, folder: Path) -> None:
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=folder, check=True)


def run_page(page: Path, folder: Path) -> int:
    text = page.read_text()
    for target in re.findall(r"\]\(([^)#:]+)[^):]*\)", text):
        if not (page.parent / target).exists():
            sys.exit(f"{page.name} links to {target}, which does not exist")
    count = 0
    for name, language, body in BLOCK.findall(text):
        if name:
            document = json.loads(body)
            kind = "project" if "out" in document else "roads" if "roads" in document else "config"
            schema = ROOT / f"docs/schemas/{kind}.schema.json"
            jsonschema.validate(document, json.loads(schema.read_text()))
            (folder / name).write_text(body)
        elif language == "sh":
            print(f"--- {page.name}\n{body}", flush=True)
            shell(body, folder)
            count += 1
        elif language == "python" and "--no-python" not in sys.argv:
            subprocess.run([sys.executable, "-c", body], cwd=folder, check=True)
    return count


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    os.environ["PATH"] = f"{build}{os.pathsep}{os.environ['PATH']}"
    defaults = subprocess.run(["pathground", "config"], check=True, capture_output=True).stdout
    jsonschema.validate(json.loads(defaults), json.loads((ROOT / "docs/schemas/config.schema.json").read_text()))
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Path(scratch, "inputs")
        shutil.copytree(ROOT / "data", inputs / "data")
        (inputs / "build").symlink_to(build)
        shell(STAND_INS, inputs)
        shell(f"'{sys.executable}' '{ROOT}/scripts/as_osm.py' <lines.geojson >map.osm", inputs)
        count = 0
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
            count += run_page(page, shutil.copytree(inputs, Path(scratch, page.stem), symlinks=True))
    if count < 10:
        sys.exit(f"only {count} blocks of commands were found")


if __name__ == "__main__":
    main()
