import gc
import unittest
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pathground

CAUSEWAY = {"roads": [{"id": "dyke", "width": 6, "points": [[20, 50, 12.05], [180, 50, 12.05]]}]}


def hills(dtype: Any = np.float32) -> NDArray[Any]:
    x, y = np.meshgrid(np.arange(200.0), np.arange(120.0))
    return (10 + np.sin(x / 17) * np.cos(y / 13)).astype(dtype)  # type: ignore[no-any-return]


class GroundTest(unittest.TestCase):
    def refusal(self, call: Any) -> str:
        with self.assertRaises(pathground.Error) as caught:
            call()
        return caught.exception.code

    def test_any_array_is_conformed_and_comes_back_bit_for_bit(self) -> None:
        for heights in (hills(), hills(np.float64), hills(">f4"), np.asfortranarray(hills()), hills(np.int16)):
            ground = pathground.Ground(heights, cell=1.0)
            ground.conform(CAUSEWAY)
            self.assertAlmostEqual(ground.heights[50, 100], 12, places=5)
            self.assertNotEqual(heights[50, 100], 12)
            again = pathground.Ground(ground.heights, cell=1.0, history=ground.save())
            self.assertFalse(again.stale)
            again.restore()
            np.testing.assert_array_equal(again.heights, heights)

    def test_the_tiles_hold_every_change(self) -> None:
        ground = pathground.Ground(hills(), tile=16)
        outside = np.ones(ground.heights.shape, bool)
        for col, row, width, height in ground.conform(CAUSEWAY):
            outside[row:row + height, col:col + width] = False
        self.assertGreater(outside.mean(), 0.4)
        np.testing.assert_array_equal(ground.heights[outside], hills()[outside])
        self.assertEqual(ground.conform(CAUSEWAY), [])

    def test_sculpting_the_array_is_kept(self) -> None:
        ground = pathground.Ground(hills())
        ground.conform(CAUSEWAY)
        ground.heights[40:60, 90:110] += 2
        self.assertTrue(ground.stale)
        self.assertAlmostEqual(ground.sample(100, 50)[0], hills()[50, 100] + 2, places=5)
        ground.restore()
        self.assertAlmostEqual(ground.heights[50, 100], hills()[50, 100] + 2, places=5)

    def test_an_unclear_edit_is_refused_until_it_is_named(self) -> None:
        ground = pathground.Ground(hills())
        ground.conform(CAUSEWAY)
        ground.heights = half_wiped = (ground.heights + hills()) / 2
        self.assertEqual(self.refusal(ground.restore), "unclear_edits")
        ground.settle("as_base")
        ground.restore()
        np.testing.assert_array_equal(ground.heights, half_wiped)

    def test_samples_cells_and_settings(self) -> None:
        samples = np.full((61, 101), 1000, np.uint16)
        ground = pathground.Ground(samples, cell=(2, 1.5), height_range=(0, 655.35))
        ground.conform({"roads": [{"points": np.array([[20, 45, 12.5], [180, 45, 12.5]])}]}, {"bed": 0.5})
        self.assertEqual(ground.heights[30, 50], 1200)
        again = pathground.Ground(ground.heights, cell=(2, 1.5), history=ground.save())
        again.conform({"roads": [{"points": [[20, 45, 11.5], [180, 45, 11.5]]}]})
        self.assertEqual(again.heights[30, 50], 1100)

    def test_masked_heights_are_no_data(self) -> None:
        ground = pathground.Ground(np.ma.masked_greater(hills(), 10.9))
        ground.conform(CAUSEWAY)
        np.testing.assert_array_equal(np.isnan(ground.heights), hills() > 10.9)

    def test_meshes_and_warnings_outlive_the_ground(self) -> None:
        ground = pathground.Ground(hills())
        ground.conform({"roads": [*CAUSEWAY["roads"], {"id": "stub", "points": [[7, 9]]}]})
        (mesh,), (warning,), heights = ground.meshes, ground.warnings, ground.heights
        del ground
        gc.collect()
        a, b, c = mesh.vertices[mesh.triangles].transpose(1, 0, 2)
        self.assertAlmostEqual(np.cross(b - a, c - a)[:, 2].sum() / 2, 160 * 6)
        self.assertEqual((mesh.road, mesh.material, mesh.role), ("dyke", "asphalt", "ground"))
        self.assertEqual(warning[:4], ("degenerate", "stub", 7, 9))
        self.assertEqual(heights[50, 100], 12)

    def test_refusals_carry_a_code_and_change_nothing(self) -> None:
        ground = pathground.Ground(hills())
        for roads, code in (("{", "invalid_input"), ({"roads": [{"widht": 3}]}, "invalid_input"),
                            ({"roads": [{"points": [[900, 900], [990, 900]]}]}, "off_map"),
                            ({"roads": [{"points": [[9, 9, 500], [90, 9, 500]]}]}, "road_off_ground")):
            self.assertEqual(self.refusal(lambda: ground.conform(roads)), code)
        np.testing.assert_array_equal(ground.heights, hills())
        for history in (b"", ground.save()[:-100]):
            self.assertEqual(self.refusal(lambda: pathground.Ground(hills(), history=history)), "damaged_history")
        self.assertEqual(self.refusal(lambda: pathground.Ground(hills().T, history=ground.save())), "foreign_history")
        for heights in (np.zeros(9), np.zeros((0, 9)), hills(np.uint16)):
            self.assertEqual(self.refusal(lambda: pathground.Ground(heights)), "invalid_input")


if __name__ == "__main__":
    unittest.main()
