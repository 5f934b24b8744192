#include "pathground/corridor/corridor.h"

#include "support/catch.h"
#include "support/stages.h"

namespace pathground::test {

TEST_CASE("sections are close on a bend, far apart on a straight, and true to the profile", "[design]") {
    Stages stages(R"({"roads": [{"max_bank": 0, "points": [[10, 20], [350, 20], [350, 390]]}]})",
                  level_ground);
    const Layout layout = stages.layout();
    const Alignment& alignment = layout.alignments.at(0);
    // Level as far as the bend, and then over a crest.
    const auto height = [](Vec2 p) { return 50 + 4 * smoothstep((p.y - 100) / 200); };
    Profile profile;
    for (const Station& station : alignment.stations) {
        profile.height.push_back(height(station.at));
        profile.tilt.push_back(0);
    }
    const Corridor corridor =
        build_corridors(layout, survey_ground(layout, stages.site, stages.warnings), {profile}, stages.site)
            .at(0);
    const std::vector<Vec3> line = centerlines_of(alignment, profile, corridor).at(0).points;
    CHECK(std::count_if(line.begin(), line.end(), [](Vec3 p) { return p.x < 330; }) < 15);
    for (size_t i = 1; i < line.size(); ++i) {
        const Vec3 middle = mix(line[i - 1], line[i], 0.5);
        CHECK_THAT(middle.z, near(height(plan(middle)), 0.01));
        if (i > 1)
            CHECK(std::abs(turn(plan(line[i - 1] - line[i - 2]), plan(line[i] - line[i - 1]))) <
                  radians(5.1));
    }
}

}  // namespace pathground::test
