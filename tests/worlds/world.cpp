#include "worlds/world.h"

#include <fmt/ranges.h>

#include "pathground/core/parallel.h"
#include "pathground/raster/output_info.h"
#include "pathground/raster/writer.h"

namespace pathground::worlds {
namespace {

Vec2 gradient(uint64_t seed, int col, int row) {
    Random random(seed + static_cast<uint64_t>(col) * 0x632BE59BD9B4E019U +
                  static_cast<uint64_t>(row) * 0xD1342543DE82EF95U);
    return {random.between(-1, 1), random.between(-1, 1)};
}

/// Adds one octave of gradient noise along a row, finding each lattice cell's gradients once.
void add_octave(uint64_t seed, Vec2 start, Vec2 step, double amplitude, std::span<double> row) {
    const auto fade = [](double t) { return t * t * t * (t * (6 * t - 15) + 10); };
    std::array<int, 2> cell{INT32_MIN, 0};
    std::array<Vec2, 4> corners;
    for (size_t i = 0; i < row.size(); ++i) {
        const Vec2 p = start + step * static_cast<double>(i);
        if (const std::array now{floor_int(p.x), floor_int(p.y)}; now != cell) {
            cell = now;
            for (size_t k = 0; k < 4; ++k)
                corners[k] = gradient(seed, cell[0] + (k % 2 == 1 ? 1 : 0), cell[1] + (k > 1 ? 1 : 0));
        }
        const Vec2 f{p.x - cell[0], p.y - cell[1]};
        row[i] +=
            amplitude * mix(mix(dot(corners[0], f), dot(corners[1], f - Vec2{1, 0}), fade(f.x)),
                            mix(dot(corners[2], f - Vec2{0, 1}), dot(corners[3], f - Vec2{1, 1}), fade(f.x)),
                            fade(f.y));
    }
}

/// A line from one junction to the next that swings to either side, and leaves both straight on.
Road winding_road(Vec2 from, Vec2 to, const std::string& tier, double spacing, Random& random) {
    static const Settings settings = default_settings();
    Road road{{"", "", tier, settings.tiers.at(tier)}};

    const double span = distance(from, to);
    const double wavelength = 60 + 45 * road.tier.width;
    const std::array waves{random.between(0.7, 1.3) * span / wavelength, random.between(0.4, 1.2)};
    const std::array swings{random.between(0.03, 0.07) * std::min(wavelength, span),
                            random.between(-0.12, 0.12) * std::min(span, 1500.0)};
    const int steps = std::max(2, ceil_int(span / spacing));
    for (int i = 0; i <= steps; ++i) {
        const double t = 1.0 * i / steps;
        const double ease = smoothstep(std::min(t, 1 - t) * std::max(2.5, span / wavelength));
        const double aside = ease * (swings[0] * std::sin(2 * pi * waves[0] * t) +
                                     swings[1] * std::sin(2 * pi * waves[1] * t));
        const Vec2 at = mix(from, to, t) + left_of(unit(to - from)) * aside;
        road.points.push_back(
            {{std::round(at.x * 1024) / 1024, std::round(at.y * 1024) / 1024}, unknown, road.tier.width});
    }
    return road;
}

}  // namespace

uint64_t Random::next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31U;
}

Heights ground(const Recipe& recipe, const Window& window) {
    Heights heights(window, 2.5 * recipe.relief);
    for (int row = window.row; row < window.end_row(); ++row) {
        const std::span line(&heights(window.col, row), static_cast<size_t>(window.width));
        double amplitude = recipe.relief, frequency = 1.0 / 1100;
        // Each octave is turned, so that their lattices do not line up.
        Vec2 way{0.8, 0.6};
        for (uint64_t octave = 0; octave < 9; ++octave) {
            const Vec2 place = recipe.grid().place(window.col, row) * frequency;
            add_octave(recipe.seed * 977 + octave, way * place.x + left_of(way) * place.y,
                       way * (recipe.cell * frequency), amplitude, line);
            amplitude *= 0.44;
            frequency *= 2.07;
            way = way * 0.8 + left_of(way) * 0.6;
        }
        for (double& height : line) height = static_cast<float>(height);
    }
    return heights;
}

Network roads(const Recipe& recipe) {
    // Every east-west road of a jittered lattice is built, and enough north-south ones to reach the length.
    const double extent = recipe.extent > 0 ? recipe.extent : (recipe.size - 1) * recipe.cell;
    const double lines = recipe.kilometres * 1000 / (1.1 * extent);
    const auto count = static_cast<size_t>(std::max(2, ceil_int(lines / 1.7 + 1)));
    const auto lanes = static_cast<double>(count);
    const double pitch = extent / lanes, crossing_share = lines / (lanes - 1) - 1;
    Random random(recipe.seed);
    std::vector<Vec2> nodes;
    for (size_t row = 0; row < count; ++row)
        for (size_t col = 0; col < count; ++col)
            nodes.push_back(Vec2{static_cast<double>(col) + random.between(0.3, 0.7),
                                 static_cast<double>(row) + random.between(0.3, 0.7)} *
                            pitch);

    const std::array tiers{"road", "highway", "rugged", "trail", "road", "trail", "rugged"};
    Network network;
    const auto connect = [&](size_t from, size_t to, size_t lane) {
        Road& road = network.roads.emplace_back(
            winding_road(nodes[from], nodes[to], tiers[lane % tiers.size()], recipe.point_spacing, random));
        road.id = fmt::format("{}-{}", road.tier_name, network.roads.size());
    };
    double owed = 0;
    for (size_t row = 0; row < count; ++row)
        for (size_t col = 0; col < count; ++col) {
            const size_t node = row * count + col;
            if (col + 1 < count) connect(node, node + 1, row);
            if (row + 1 == count) continue;
            owed += crossing_share;
            if (col != count / 2 && owed < random.between(0, 1)) continue;
            connect(node, node + count, col + 2);
            --owed;
        }
    return network;
}

void write_ground(const Recipe& recipe, const Path& path) {
    const Placement placement{{utm_origin, {recipe.cell, 0}, {0, -recipe.cell}}, "EPSG:32633"};
    FileFacts file =
        describe_picture(Format::geotiff, recipe.grid().window(), SampleType::float32, {""}, placement);
    file.tiff.predictor = 3;
    std::filesystem::remove(path);
    const auto writer = open_writer(path, file);
    ordered_pipeline(file.blocks().count(), [&](size_t block) {
        const Heights heights = ground(recipe, file.blocks()[block]);
        Samples samples(heights.window, sizeof(float));
        for (size_t i = 0; i < heights.values.size(); ++i)
            store(samples.bytes.data(), i, static_cast<float>(heights.values[i]));
        return
            [&, block, encoded = encode_block(file, std::move(samples))] { writer->write(block, encoded); };
    });
    writer->finish();
}

std::string geojson(const Network& network) {
    std::vector<std::string> features;
    for (const Road& road : network.roads) {
        std::vector<std::string> points;
        for (const RoadPoint& point : road.points)
            points.push_back(
                fmt::format("[{:.3f},{:.3f}]", utm_origin.x + point.at.x, utm_origin.y - point.at.y));
        features.push_back(fmt::format(
            R"({{"type":"Feature","properties":{{"id":"{}","tier":"{}"}},"geometry":{{"type":"LineString","coordinates":[{}]}}}})",
            road.id, road.tier_name, fmt::join(points, ",")));
    }
    return fmt::format(
        "{{\"type\":\"FeatureCollection\",\"crs\":{{\"type\":\"name\",\"properties\":{{\"name\":\"EPSG:"
        "32633\"}}}},\"features\":[\n{}\n]}}\n",
        fmt::join(features, ",\n"));
}

}  // namespace pathground::worlds
