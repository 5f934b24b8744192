"""Writes the ground of the sample valley, as a 16-bit RAW from 0 to 200 m: make_valley.py OUT.r16"""
import sys

import numpy as np
from numpy.typing import NDArray

SIZE, CELL, TOP = 513, 1.25, 200.0
Field = NDArray[np.float64]


def ramp(t: Field) -> Field:
    """0 below 0 and t above it, with the corner rounded."""
    rounded: Field = (t + np.sqrt(t * t + 300)) / 2
    return rounded


def rough(x: Field, z: Field) -> Field:
    """Waves in all directions, with the short ones lower."""
    random = np.random.default_rng(5)
    total = np.zeros_like(x)
    for length in np.geomspace(260, 14, 44):
        turn, phase = random.uniform(0, 2 * np.pi, 2)
        total += (length / 260) ** 1.15 * np.sin((x * np.cos(turn) + z * np.sin(turn)) * 2 * np.pi / length + phase)
    return total


def main() -> None:
    z, x = np.mgrid[:SIZE, :SIZE] * CELL
    east = x - (300 + 26 * np.sin(z / 80))  # Of the river.
    sides = 0.36 * ramp(-east - 75) + 0.26 * ramp(east - 95)
    gorge = -7 * np.exp(-((east / 24) ** 2))
    spur = 34 * np.exp(-(((z - 250) / 42) ** 2)) / (1 + np.exp(-(east - 48) / 11))
    heights = 36 - 0.016 * z + sides + gorge + spur + rough(x, z) * (0.35 + (sides + spur) / 45)
    np.round(heights / TOP * 65535).astype("<u2").tofile(sys.argv[1])


if __name__ == "__main__":
    main()
