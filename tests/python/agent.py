"""Takes the Python package's turn in the model test of random histories.

Each line of input is "VERB MAP COLUMNS [ROADS SETTINGS]". It works on that RAW and its restore file, as an editor
would, and answers "ok" or the code of the refusal.
"""
import sys
from pathlib import Path

import numpy as np

import pathground


def take_turn(verb: str, name: str, columns: str, roads: str = "", settings: str = "") -> None:
    is_16_bit = name.endswith(".r16")
    restore_file = Path(name + ".restore")
    ground = pathground.Ground(np.fromfile(name, "<u2" if is_16_bit else "<f4").reshape(-1, int(columns)), cell=1.0,
                               height_range=(0, 65535 / 256) if is_16_bit else None,
                               history=restore_file.read_bytes() if restore_file.exists() else None)
    if verb == "conform":
        ground.conform(Path(roads).read_text(), Path(settings).read_text())
        restore_file.write_bytes(ground.save())
    else:
        ground.restore()
        restore_file.unlink()
    ground.heights.tofile(name)


for line in sys.stdin:
    try:
        take_turn(*line.split())
        print("ok", flush=True)
    except pathground.Error as error:
        print(error.code, flush=True)
