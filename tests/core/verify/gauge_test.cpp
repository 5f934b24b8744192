#include "pathground/ground/shapes.h"
#include "support/catch.h"
#include "support/ground.h"

namespace pathground::test {

TEST_CASE("the verifier finds a ridge that only one diagonal shows", "[conform]") {
    const Grid grid{2, 2};
    const std::vector footprints{disc_footprint("spot", {0.5, 0.5, 1}, 0.05, Tier{})};
    for (const auto& heights : {std::vector<double>{3, 0, 0, 3}, std::vector<double>{0, 3, 3, 0}}) {
        Heights ground(grid.window());
        ground.values = heights;
        CHECK_THAT(clearance(footprints, grid, ground), near(-2, 1e-9));
    }
}

TEST_CASE("the verifier measures a banked road at its lower edge", "[conform]") {
    const Grid grid{40, 30};
    Tier tier;
    tier.width = 6;
    const std::vector footprints{edge_footprint("road", {5, 15.3, 12}, {35, 15.3, 12}, tier, 10)};
    CHECK_THAT(clearance(footprints, grid, Heights(grid.window(), 10)),
               near(2 - 3 * std::tan(radians(10)), 1e-9));
}

}  // namespace pathground::test
