"""Bakes a road network into a heightmap held in a NumPy array, and takes it out again.

    ground = pathground.Ground(heights, cell=1.0)
    tiles = ground.conform({"roads": [{"points": [[20, 30], [200, 200]]}]})
"""
from ._library import Error, version
from .ground import Ground, Mesh, RoadWarning, Tile

__all__ = ["Error", "Ground", "Mesh", "RoadWarning", "Tile"]
__version__ = version()
