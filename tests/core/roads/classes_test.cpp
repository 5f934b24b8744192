#include <fmt/format.h>

#include "pathground/roads/config.h"
#include "pathground/roads/network.h"
#include "support/catch.h"

namespace pathground::test {
namespace {

Tier tier_for(const char* keys, const char* config = "{}") {
    return parse_roads(fmt::format(R"({{"roads": [{{{}, "points": [[0, 0], [9, 9]]}}]}})", keys),
                       parse_settings(config))
        .roads.at(0)
        .tier;
}

}  // namespace

TEST_CASE("a class sets any tier setting, between its tier's and a road's own", "[roads]") {
    const char* const street = R"("highway": "residential")";
    CHECK(tier_for(street).max_grade == 0.2);
    CHECK(tier_for(street, R"({"tiers": {"road": {"max_grade": 0.05}}})").max_grade == 0.05);
    CHECK(tier_for(street, R"({"tiers": {"road": {"shoulder": 2}}})").max_grade == 0.2);
    CHECK(tier_for(R"("highway": "residential", "max_grade": 0.3)").max_grade == 0.3);
    const char* const config =
        R"({"classes": {"residential": {"speed": 10, "falloff": 2, "material": "Cobbles"}}})";
    const Tier tier = tier_for(street, config);
    CHECK(std::tuple(tier.speed, tier.max_grade, tier.earthworks.max_falloff, tier.material) ==
          std::tuple(10, 0.2, 8, "cobbles"));
    CHECK(config_text(parse_settings(config_text(parse_settings(config)))) ==
          config_text(parse_settings(config)));
    const std::string plain = config_text(parse_settings(R"({"classes": {"residential": "road"}})"));
    CHECK(tier_for(street, plain.c_str()).max_grade == 0.12);
    CHECK_THROWS_WITH(parse_settings(R"({"classes": {"path": {"sped": 1}}})"), mentions("speed"));
}

TEST_CASE("a one-way road with no width is narrower", "[roads]") {
    CHECK_THAT(tier_for(R"("highway": "primary", "oneway": true)").width, near(4.9, 1e-9));
    CHECK(tier_for(R"("highway": "primary", "oneway": true, "lanes": 2)").width == 7);
    CHECK(tier_for(R"("highway": "service", "oneway": true)").width == 3.5);
    CHECK(tier_for(R"("highway": "motorway", "oneway": true)").width == 9);
}

}  // namespace pathground::test
