"""Times pathground beside gdal_translate on generated worlds, and prints the ratios as Markdown tables.

Every time is the whole process, and the best of a few runs. It exits with 1 if a target is missed.
"""
import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from as_osm import as_osm
from road_formats import as_csv, as_opendrive, as_overpass

COPY = "gdal_translate -q -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3"
TO_16_BITS = "gdal_translate -q --config GDAL_PAM_ENABLED NO -ot UInt16 -scale 0 600 0 65535"
RUNS = 3


@dataclass
class Cost:
    seconds: float
    megabytes: float


def run(command: str) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(shlex.split(command), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        sys.exit(f"this failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def clear() -> None:
    for path in Path().glob("out*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def best(command: str, prepare: Callable[[], object] = clear, runs: int = RUNS) -> Cost:
    costs = []
    for _ in range(runs):
        prepare()
        os.sync()
        costs.append(run(command))
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def bake(arguments: str, prepare: Callable[[], object] = clear, runs: int = RUNS) -> Cost:
    return best(f"pathground conform -q {arguments}", prepare, runs)


def keep() -> None:
    """Leaves the last bake in place."""


class Bench:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.missed = 0

    def ground(self, name: str, options: str) -> Cost:
        """Makes a map as GDAL would have written it, and returns the cost of copying it."""
        run(f"make_world --seed {self.seed} {options} --ground out.tif")
        run(f"{COPY} out.tif {name}")
        return best(f"{COPY} {name} out.tif", runs=2)

    def roads(self, name: str, options: str) -> None:
        run(f"make_world --seed {self.seed} {options} --roads {name}")

    @staticmethod
    def table(title: str) -> None:
        print(f"\n### {title}\n\n| Work | Measured | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |")

    def row(self, work: str, value: float, against: str, reference: float, most: float = 0, least: float = 0,
            unit: str = "s") -> None:
        ratio = value / reference
        is_missed = (most > 0 and ratio > most) or ratio < least
        self.missed += is_missed
        target = (f"at most {most:g}" if most else f"at least {least:g}" if least else "") + is_missed * ", **missed**"
        print(f"| {work} | {value:.3g} {unit} | {against}, {reference:.3g} {unit} | {ratio:.3g} | {target} |",
              flush=True)


def move_one_road(source: str, target: str) -> None:
    roads = json.loads(Path(source).read_text())
    lines = [f["geometry"]["coordinates"] for f in roads["features"] if f["properties"]["tier"] == "road"]
    for point in lines[len(lines) // 2][3:-3]:
        point[0] += 4
        point[1] += 4
    Path(target).write_text(json.dumps(roads))


def time_4097(bench: Bench, peer: str | None) -> tuple[Cost, Cost]:
    copy = bench.ground("4097.tif", "--size 4097")
    bench.roads("130.geojson", "--size 4097 --km 137")
    one_thread = bake("4097.tif 130.geojson out.tif --threads 1", runs=5)
    full = bake("4097.tif 130.geojson out.tif --threads 2", runs=5)
    bench.row("4097², 130 km", full.seconds, "copy", copy.seconds, 1)
    bench.row("size of its map", os.path.getsize("out.tif") / 1e6, "copy", os.path.getsize("4097.tif") / 1e6, 1.1,
              unit="MB")
    bench.row("on one thread", one_thread.seconds, "two", full.seconds, least=1.7)
    bench.row("`verify`", best("pathground verify out.tif", keep).seconds, "copy", copy.seconds, 1)
    bench.row("`preview`", best("pathground preview out.tif out.png", keep).seconds, "copy", copy.seconds)
    restore = best("pathground restore -q out.tif", lambda: bake("4097.tif 130.geojson out.tif", runs=1))
    bench.row("`restore`", restore.seconds, "copy", copy.seconds, 1)
    if peer:
        bench.row("the peer", best(f"{peer} 4097.tif 130.geojson out.tif", runs=2).seconds, "bake", full.seconds,
                  least=3)
    return copy, full


def time_large(bench: Bench) -> None:
    copy = bench.ground("8193.tif", "--size 8193")
    bench.roads("35.geojson", "--size 8193 --km 35")
    bench.roads("530.geojson", "--size 8193 --km 560")
    move_one_road("530.geojson", "moved.geojson")
    bench.row("8193², 35 km", bake("8193.tif 35.geojson out.tif").seconds, "copy", copy.seconds, 0.3)
    full = bake("8193.tif 530.geojson out.tif")
    bench.row("8193², 530 km", full.seconds, "copy", copy.seconds)
    bench.row("its peak memory", full.megabytes, "budget", 250, 1, unit="MB")
    bench.row("`status`", best("pathground status out.tif 530.geojson", keep).seconds, "copy", copy.seconds, 0.3)
    bench.row("`sample`", best("pathground sample out.tif 504000 5196000", keep).seconds, "copy", copy.seconds, 0.1)
    again = bake("out.tif moved.geojson out.tif", lambda: run("pathground conform -q out.tif 530.geojson out.tif"))
    bench.row("again in place, one road moved", again.seconds, "full bake", full.seconds, 0.25)
    bench.row("again, nothing changed", bake("out.tif moved.geojson out.tif", keep).seconds, "full bake", full.seconds)
    run(f"make_world --seed {bench.seed} --size 16385 --ground 16385.tif")
    wide = bake("16385.tif 530.geojson out.tif", runs=1)
    bench.row("peak memory on 16385²", wide.megabytes, "8193²", full.megabytes, 1.3, unit="MB")


def time_library(bench: Bench, copy: Cost) -> None:
    seconds = json.loads(subprocess.run(["bench_in_memory", str(bench.seed)], check=True, capture_output=True).stdout)
    bench.row("designing 130 km", seconds["design"], "copy", copy.seconds, 0.15)
    bench.row("designing 1,300 km", seconds["design_tenfold"], "130 km", seconds["design"], 12)
    bench.row("dragging a 300 m road", seconds["drag"], "conforming 130 km", seconds["conform"], 0.02)


def time_outputs(bench: Bench, full: Cost) -> None:
    for flag in ["--mesh out.obj", "--mesh out.glb", "--centerlines out.geojson", "--masks out-masks.tif",
                 "--masks out.png", "--colormap out-colors.tif", "--colormap out.png", "--report out.json",
                 "--centerlines out.json", "--holes out-holes.png", "--edges out-edges.geojson",
                 "--distance out-distance.tif", "--distance out-distance.png", "--lod 3"]:
        added = bake(f"4097.tif 130.geojson out.tif {flag}").seconds - full.seconds
        bench.row(f"`{flag}` adds", max(added, 0), "the bake", full.seconds, 1)
    road = json.loads(Path("130.geojson").read_text())["features"][0]["properties"]["id"]
    for work, arguments in [("`preview x.glb`", "out.glb"), ("`preview --road`", f"out.png --road {road}")]:
        bench.row(work, best(f"pathground preview out.tif {arguments}", keep, 2).seconds, "the bake", full.seconds)


def time_levels(bench: Bench) -> None:
    """The map stands in for a model of 1 m, and a copy of it at 8 m for a coarse one."""
    run("gdal_translate -q -r average -tr 8 8 4097.tif model.tif")
    projection = "'+proj=tmerc +lon_0=15.0269 +lat_0=46.9351 +datum=WGS84'"
    for model, size, cell, kernel in [("model.tif", 4097, 0.9, "cubicspline"), ("4097.tif", 1025, 3.5, "cubic")]:
        half = size * cell / 2
        warped = best(f"gdalwarp -q -t_srs {projection} -te {-half} {-half} {half} {half} -ts {size} {size} "
                      f"-r {kernel} -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3 {model} out.tif", runs=2)
        made = best(f"pathground resample -q {model} out.tif --center 15.0269,46.9351 --size {size} --cell {cell}",
                    runs=2)
        bench.row(f"`resample` to {size}², by {kernel}", made.seconds, "`gdalwarp`", warped.seconds, 1)


def cut_tiles(folder: str, across: int) -> None:
    os.mkdir(folder)
    for x in range(across):
        for y in range(across):
            run(f"{COPY} -srcwin {x * 512} {y * 512} 513 513 8193.tif {folder}/land_x{x}_y{y}.tif")


def time_formats(bench: Bench) -> None:
    place = "--origin 500000.5,5195903.5 --flip-y --size 4097"
    translate = "gdal_translate -q"
    for work, name, make, copy, flags in [
        ("striped DEFLATE", "strips.tif", f"{translate} -co COMPRESS=DEFLATE -co PREDICTOR=3", "", ""),
        ("uncompressed TIFF", "plain.tif", translate, "", ""),
        ("tiled LZW", "lzw.tif", f"{translate} -co TILED=YES -co COMPRESS=LZW -co PREDICTOR=3", "", ""),
        ("16-bit PNG", "map.png", f"{TO_16_BITS} -of PNG", f"{translate} -of PNG", f"{place} --height-range 0:600"),
        ("16-bit RAW", "map.r16", f"{TO_16_BITS} -of ENVI", f"{translate} -of ENVI", f"{place} --height-range 0:600"),
        ("32-bit RAW", "floats.r32", f"{translate} --config GDAL_PAM_ENABLED NO -of ENVI", "", place),
            ("ASCII grid, both ways", "grid.asc", f"{translate} -of AAIGrid -co SIGNIFICANT_DIGITS=7", "", ""),
    ]:
        run(f"{make} 4097.tif {name}")
        output = "out" + Path(name).suffix
        copied = best(f"{copy or make} {name} {output}", runs=1)
        bench.row(work, bake(f"{name} 130.geojson {output} {flags}", runs=2).seconds, "its copy", copied.seconds)
    # Debian's GDAL has no EXR driver, so OpenEXR's own tool decodes and encodes it.
    run("pathground restore -q --as-base 4097.tif map.exr")
    bench.row("RGB EXR", bake(f"map.exr 130.geojson out.exr {place}", runs=1).seconds, "its copy",
              best("exrmaketiled -z zip -t 256 256 map.exr out.exr", runs=1).seconds)


def time_input_formats(bench: Bench) -> None:
    """These are only read, so the bake and the copy both write a compressed GeoTIFF."""
    # The whole map stands in for the SRTM tile that the roads lie on.
    degree = "-ot Int16 -outsize 3601 3601 -a_srs EPSG:4326 -a_ullr 14.99986111 47.00013889 16.00013889 45.99986111"
    for work, name, options, predictor in [
        ("ASCII grid", "map.asc", "-of AAIGrid -co SIGNIFICANT_DIGITS=7", 3),
        ("ENVI", "envi.img", "-of ENVI", 3),
        ("EHdr", "ehdr.bil", "-of EHdr", 3),
        ("SRTM, 3601² of 30 m", "N46E015.hgt", f"-of SRTMHGT {degree}", 2),
    ]:
        run(f"gdal_translate -q {options} 4097.tif {name}")
        copied = best(f"{COPY.removesuffix('3')}{predictor} {name} out.tif", runs=1)
        bench.row(work, bake(f"{name} 130.geojson out.tif", runs=2).seconds, "its copy", copied.seconds)
    # Terrarium's green is whole metres, up to 255 of them, and its blue their fractions.
    run("gdal_translate -q -of PNG -ot Byte -a_nodata none -b 1 -b 1 -b 1 -scale_1 0 1 128 128 -scale_2 0 600 0 255 "
        "-scale_3 0 600 0 255 4097.tif colors.png")
    bench.row("Terrarium PNG", bake("colors.png 130.geojson out.tif --encoding terrarium", runs=2).seconds, "its copy",
              best("gdal_translate -q -of PNG colors.png out.png", runs=1).seconds)


def time_road_formats(bench: Bench, copy: Cost) -> None:
    run("ogr2ogr -t_srs EPSG:4326 degrees.geojson 130.geojson")
    Path("roads.osm").write_text(as_osm(Path("degrees.geojson").read_text()))
    run("osmium cat roads.osm -o roads.pbf")
    for name in ["roads.gpkg", "roads.shp", "roads.gpx -dsco GPX_USE_EXTENSIONS=YES", "roads.fgb", "roads.geojsonl",
                 "roads.kml", "roads.kmz", "roads.shp.zip"]:
        run(f"ogr2ogr {name} degrees.geojson")
    for work, name in [("GeoPackage", "roads.gpkg"), ("Shapefile", "roads.shp"), ("GPX", "roads.gpx"),
                       ("OSM XML", "roads.osm"), ("OSM PBF", "roads.pbf"), ("FlatGeobuf", "roads.fgb"),
                       ("GeoJSONSeq", "roads.geojsonl"), ("KML", "roads.kml"), ("KMZ", "roads.kmz"),
                       ("a zipped Shapefile", "roads.shp.zip")]:
        copied = copy.seconds + best(f"ogr2ogr out.gpkg {name}", runs=1).seconds
        bench.row(f"roads as {work}", bake(f"4097.tif {name} out.tif", runs=2).seconds, "copies of both", copied)
    # GDAL copies none of these as roads.
    run("pathground conform -q 4097.tif 130.geojson solved.tif --centerlines solved.geojson --mesh roads.glb")
    Path("roads.csv").write_text(as_csv(Path("130.geojson").read_text()))
    Path("overpass.json").write_text(as_overpass(Path("degrees.geojson").read_text()))
    Path("roads.xodr").write_text(as_opendrive(Path("solved.geojson").read_text()))
    for work, name in [("CSV", "roads.csv"), ("Overpass JSON", "overpass.json"), ("OpenDRIVE", "roads.xodr"),
                       ("GLB", "roads.glb")]:
        bench.row(f"roads as {work}", bake(f"4097.tif {name} out.tif", runs=2).seconds, "copy", copy.seconds)


def time_tiles(bench: Bench) -> None:
    cut_tiles("few", 9)
    cut_tiles("many", 16)
    few, many = bake("few 130.geojson out", runs=2), bake("many 130.geojson out", runs=2)
    bench.row("256 tiles", many.seconds, "81 tiles", few.seconds)
    bench.row("their peak memory", many.megabytes, "81 tiles", few.megabytes, 1.3, unit="MB")


def time_awkward_worlds(bench: Bench) -> None:
    for work, ground, roads in [
        ("points 10 cm apart", "--size 4097", "--size 4097 --km 137 --point-spacing 0.1"),
        ("10 cm cells, 6 km", "--size 4097 --cell 0.1", "--size 4097 --cell 0.1 --km 6"),
        ("steep mountains", "--size 4097 --relief 600", "--size 4097 --km 137"),
        ("a dense city, 650 km", "--size 4097", "--size 4097 --km 650"),
        ("513², 3 km", "--size 513", "--size 513 --km 3"),
    ]:
        copy = bench.ground("awkward.tif", ground)
        bench.roads("awkward.geojson", roads)
        bench.row(work, bake("awkward.tif awkward.geojson out.tif", runs=2).seconds, "copy", copy.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--peer", help="a command that takes IN ROADS OUT, to time beside the bake")
    parser.add_argument("--targets-only", action="store_true", help="leave out other formats and awkward worlds")
    arguments = parser.parse_args()
    bench = Bench(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        bench.table("Commands")
        copy, full = time_4097(bench, arguments.peer)
        time_large(bench)
        bench.table("The library, in memory")
        time_library(bench, copy)
        bench.table("Optional outputs, on 4097² with 130 km")
        time_outputs(bench, full)
        if not arguments.targets_only:
            bench.table("Other formats, with 130 km")
            time_formats(bench)
            time_input_formats(bench)
            time_road_formats(bench, copy)
            time_levels(bench)
            time_tiles(bench)
            bench.table("Awkward worlds, 4097² unless stated")
            time_awkward_worlds(bench)
    sys.exit(1 if bench.missed else 0)


if __name__ == "__main__":
    main()
