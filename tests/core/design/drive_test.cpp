#include "support/drive.h"

#include <fmt/format.h>

#include "support/catch.h"
#include "support/networks.h"

namespace pathground::test {
namespace {

/// Ways with OpenStreetMap's tags, in plan metres.
struct Ways {
    std::vector<std::string> features;

    void add(const std::string& tags, const std::vector<Vec2>& points) {
        std::vector<std::string> places;
        for (const Vec2 p : points) places.push_back(fmt::format("[{}, {}]", p.x, p.y));
        features.push_back(fmt::format(
            R"({{"properties": {{{}}}, "geometry": {{"type": "LineString", "coordinates": [{}]}}}})", tags,
            fmt::join(places, ",")));
    }
    Network network() const {
        return network_from(
            fmt::format(R"({{"type": "FeatureCollection", "features": [{}]}})", fmt::join(features, ",")));
    }
};

std::string tagged(const char* highway, const char* more = "") {
    return fmt::format(R"("highway": "{}"{})", highway, more);
}

/// A jittered grid of streets, each way a block long, with diagonals, drives, pavements and a roundabout.
Ways streets(Random& random) {
    constexpr size_t side = 6;
    std::array<std::array<Vec2, side>, side> corners;
    for (size_t row = 0; row < side; ++row)
        for (size_t col = 0; col < side; ++col)
            corners[row][col] = Vec2{1.0 * static_cast<double>(col), 1.0 * static_cast<double>(row)} * 85 +
                                Vec2{random.between(65, 95), random.between(65, 95)};
    Ways ways;
    const auto street = [&](const char* highway, Vec2 from, Vec2 to) {
        const Vec2 aside = left_of(unit(to - from)),
                   bend = mix(from, to, 0.5) + aside * random.between(-6, 6);
        ways.add(tagged(highway), {from, bend, to});
        const size_t extra = random.below(6);
        if (extra == 0) ways.add(tagged("service"), {bend, bend + aside * 22});
        if (extra == 1) ways.add(tagged("footway"), {from + aside * 5, bend + aside * 5, to + aside * 5});
    };
    for (size_t a = 0; a < side; ++a)
        for (size_t b = 0; b + 1 < side; ++b) {
            street(a == 2 ? "primary" : "residential", corners[a][b], corners[a][b + 1]);
            street(a == 3 ? "tertiary" : "residential", corners[b][a], corners[b + 1][a]);
        }
    for (size_t i = 0; i < 2; ++i) ways.add(tagged("residential"), {corners[i][i], corners[i + 1][i + 1]});
    std::vector<Vec2> ring;
    for (int i = 0; i <= 16; ++i) ring.push_back(corners[4][4] + heading(pi / 8 * (i % 16)) * 17);
    ways.add(tagged("tertiary", R"(, "junction": "roundabout")"), ring);
    return ways;
}

/// A divided motorway under a street, with four ramps, and a flyover above both.
Ways interchange(Random& random) {
    const char* const one_way = R"(, "oneway": "yes")";
    const double skew = random.between(-0.3, 0.3), reach = random.between(50, 70);
    const auto on_street = [&](double y) { return Vec2{300 + skew * y, 300 + y}; };
    Ways ways;
    for (const double side : {1.0, -1.0}) {
        const auto at = [&](double along, double out) { return Vec2{300 - side * along, 300 + side * out}; };
        ways.add(tagged("motorway", one_way), {at(-330, 8), at(-250, 8), at(250, 8), at(330, 8)});
        ways.add(tagged("motorway_link", one_way),
                 {at(-250, 8), at(-170, 18), at(-70, reach - 8), on_street(side * reach)});
        ways.add(tagged("motorway_link", one_way),
                 {on_street(side * reach), at(70, reach - 8), at(170, 18), at(250, 8)});
        ways.add(tagged("secondary"), {on_street(side * 25), on_street(side * reach), on_street(side * 280)});
        ways.add(tagged("primary"), {at(110, 130), at(240, 280)});
    }
    ways.add(tagged("secondary", R"(, "bridge": "yes", "layer": 1)"), {on_street(-25), on_street(25)});
    ways.add(tagged("primary", R"(, "bridge": "yes", "layer": 2)"), {{190, 430}, {410, 170}});
    return ways;
}

/// Hairpins as a mapper draws them, with a lane off one.
Ways switchback(Random& random) {
    std::vector<Vec2> points{{300, 30}};
    for (int leg = 0; leg < 8; ++leg) {
        const double side = leg % 2 == 0 ? 1 : -1, radius = random.between(9, 14);
        const Vec2 centre{300 + side * random.between(150, 230), 70 + 62.0 * leg};
        for (const double angle : {-1.4, -0.6, 0.3, 1.3})
            points.push_back(centre + Vec2{side * std::cos(angle), std::sin(angle)} * radius);
    }
    Ways ways;
    ways.add(tagged("secondary"), points);
    ways.add(tagged("service"), {points[10], points[10] + Vec2{50, 3}});
    return ways;
}

}  // namespace

TEST_CASE("generated towns, interchanges and switchbacks can be driven", "[drive]") {
    const auto [name, make, slope, relief] = GENERATE(
        table<const char*, Ways (*)(Random&), double, double>({{"town", streets, 0.08, 25},
                                                               {"interchange", interchange, 0.01, 8},
                                                               {"switchback", switchback, 0.35, 20}}));
    const Grid grid{301, 301, {2, 2}};
    for (uint64_t seed = 1; seed <= 4; ++seed) {
        Random random(seed);
        Heights base = worlds::ground({seed, grid.cols, 2, relief}, grid.window());
        for (int row = 0; row < grid.rows; ++row)
            for (int col = 0; col < grid.cols; ++col) base(col, row) += slope * grid.place(col, row).y;
        const Design result = design(make(random).network(), site_on(grid, base), true);
        const Drive drive = drive_on(result, grid.box());
        const auto places = [](const std::vector<Vec3>& found) {
            std::string text;
            for (const Vec3& p : found) text += fmt::format("({:.0f}, {:.0f}) ", p.x, p.y);
            return text;
        };
        INFO(name << " " << seed);
        CHECK(drive.kilometres > 2);
        CHECK(places(drive.steps).empty());
        CAPTURE(places(drive.steps), places(drive.jolts), places(drive.kinks), places(drive.low_roofs));
        CHECK(static_cast<double>(drive.jolts.size()) <= 1 + drive.kilometres / 10);
        CHECK(static_cast<double>(drive.kinks.size()) <= 1 + drive.kilometres / 5);
        CHECK(drive.low_roofs.empty());
        CHECK(drive.doubled < 0.0005);
        CHECK(drive.unwelded < 1);
    }
}

}  // namespace pathground::test
