#include <numeric>

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletCollisionCommon.h>
#include <fmt/format.h>

#include "support/catch.h"
#include "support/files.h"

namespace pathground::test {
namespace {

/// A .glb, read without the library that wrote it.
struct Glb {
    Json json;
    std::string binary;

    explicit Glb(const Path& path) {
        const std::string bytes = read_file(path);
        uint32_t size = 0;
        std::memcpy(&size, &bytes[12], sizeof size);
        json = Json::parse(bytes.substr(20, size));
        binary = bytes.substr(28 + size);
    }

    template <class T>
    std::vector<T> read(const Json& accessor) const {
        const Json& view =
            json["bufferViews"][json["accessors"][accessor.get<size_t>()]["bufferView"].get<size_t>()];
        std::vector<T> values(view["byteLength"].get<size_t>() / sizeof(T));
        std::memcpy(values.data(), &binary[view.value("byteOffset", size_t{0})], values.size() * sizeof(T));
        return values;
    }

    /// Every triangle of a surface, as x, y and height in the map's coordinates.
    std::vector<std::array<Vec3, 3>> triangles() const {
        const Json& origin = json["asset"]["extras"]["origin"];
        std::vector<std::array<Vec3, 3>> result;
        for (const Json& mesh : json["meshes"])
            for (const Json& primitive : mesh["primitives"]) {
                if (json["materials"][primitive["material"].get<size_t>()]["name"] == "structure") continue;
                const auto positions = read<std::array<float, 3>>(primitive["attributes"]["POSITION"]);
                for (const Triangle& triangle : read<Triangle>(primitive["indices"])) {
                    auto& corners = result.emplace_back();
                    for (size_t k = 0; k < 3; ++k) {
                        const auto [x, y, z] = positions[triangle[k]];
                        corners[k] = {origin[0].get<double>() + x, origin[1].get<double>() - z, y};
                    }
                }
            }
        return result;
    }
};

void write_generated_world() {
    REQUIRE(shell("make_world --size 300 --cell 2 --km 4 --relief 70 --ground in.tif --roads roads.geojson")
                .code == 0);
}

double sum_of(const Heights& samples) {
    return std::accumulate(samples.values.begin(), samples.values.end(), 0.0);
}

}  // namespace

TEST_CASE("in a physics engine, rays dropped along every road hit the road first", "[level]") {
    const bool flip_diagonals = GENERATE(false, true);
    const Scratch scratch;
    write_generated_world();
    succeed("conform in.tif roads.geojson out.tif --mesh roads.glb");
    const Heights ground = read_raster("out.tif").samples;
    const std::vector<float> heights(ground.values.begin(), ground.values.end());
    btHeightfieldTerrainShape terrain(300, 300, heights.data(), 1, -500, 500, 2, PHY_FLOAT, flip_diagonals);
    terrain.setLocalScaling({2, 2, 1});
    const auto in_world = [](Vec3 p) {
        return btVector3(static_cast<btScalar>(p.x - worlds::utm_origin.x - 299),
                         static_cast<btScalar>(worlds::utm_origin.y - p.y - 299), static_cast<btScalar>(p.z));
    };
    const auto triangles = Glb("roads.glb").triangles();
    btTriangleMesh mesh;
    for (const auto& [a, b, c] : triangles) mesh.addTriangle(in_world(a), in_world(b), in_world(c));
    btBvhTriangleMeshShape road(&mesh, false);

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    std::array<btCollisionObject, 2> objects;
    btCollisionWorld world(&dispatcher, &broadphase, &configuration);
    objects[0].setCollisionShape(&terrain);
    objects[1].setCollisionShape(&road);
    for (btCollisionObject& object : objects) world.addCollisionObject(&object);

    Random random(1);
    size_t rays = 0, road_first = 0, ground_close_under = 0;
    for (const auto& [a, b, c] : triangles) {
        if (cross(plan(b - a), plan(c - a)) < 0.2) continue;  // Bullet's floats can slip past a sliver.
        const btVector3 p =
            in_world(mix(mix(a, b, random.between(0.03, 0.97)), c, random.between(0.03, 0.9)));
        const auto first_hit = [&](btScalar from, btScalar to) {
            btCollisionWorld::ClosestRayResultCallback hit(p + btVector3(0, 0, from),
                                                           p + btVector3(0.001F, 0.001F, to));
            world.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
            return hit.m_collisionObject;
        };
        ++rays;
        road_first += first_hit(30, -30) == &objects[1] ? 1 : 0;
        ground_close_under += first_hit(-0.04F, -0.5F) == objects.data() ? 1 : 0;
    }
    CHECK(rays > 3000);
    CHECK(road_first == rays);
    CHECK(ground_close_under > rays * 99 / 100);
}

TEST_CASE("a glTF mesh faces up, has even UVs, and keeps the promise in Float32 on a 30 km map", "[level]") {
    const Scratch scratch;
    Raster raster = raster_of(
        7501, 24, [](Vec2 p) { return 3000 + 0.6 * p.y + 20 * std::sin(p.x / 400); }, 4);
    write_raster("in.tif", raster);
    write_file(
        "roads.json",
        R"({"roads": [{"id": "a\nv 0 0 0 \"\\ #", "bank": 30, "points": [[29000, 30], [29990, 50]]}, {"tier": "trail", "points": [[10, 40], [400, 50]]}]})");
    succeed("conform in.tif roads.json out.tif --mesh roads.glb");
    const Glb glb("roads.glb");
    std::string obj;
    for (const auto& corners : glb.triangles()) {
        REQUIRE(cross(plan(corners[1] - corners[0]), plan(corners[2] - corners[0])) > 0);
        for (const Vec3& p : corners) obj += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
        obj += "f -3 -2 -1\n";
    }
    write_file("rounded.obj", obj);
    succeed("verify out.tif rounded.obj --report r.json");
    CHECK(read_json("r.json")["min_clearance_m"] >= 0.05);
    CHECK(read_json("r.json")["min_clearance_m"] < 0.055);

    // The trail takes two squares of 256 m, and the road four or five.
    CHECK(glb.json["nodes"][2]["name"] == "road_a?v_0_0_0_\"___");
    CHECK(glb.json["materials"].size() == 3);
    const Json& attributes = glb.json["meshes"][2]["primitives"][0]["attributes"];
    const auto uvs = glb.read<std::array<float, 2>>(attributes["TEXCOORD_0"]);
    const auto positions = glb.read<std::array<float, 3>>(attributes["POSITION"]);
    CHECK_THAT(std::abs(uvs[1][0] - uvs[0][0]), near(1, 1e-6));
    CHECK_THAT(uvs.back()[1] - uvs[1][1],
               near(dot(Vec2{positions.back()[0] - positions[1][0], positions.back()[2] - positions[1][2]},
                        unit({990, -20})) /
                        7,
                    0.01));
    const auto normals = glb.read<std::array<float, 3>>(attributes["NORMAL"]);
    CHECK_THAT(normals.at(normals.size() / 2)[1], near(std::cos(radians(30)), 0.01));
}

TEST_CASE("an exported mesh, given back as the roads, keeps the promise and the look", "[level]") {
    const Scratch scratch;
    write_generated_world();
    succeed("conform in.tif roads.geojson first.tif --mesh roads.obj --centerlines lines.geojson");
    succeed("conform in.tif roads.obj second.tif");
    CHECK_THAT(succeed("verify second.tif roads.obj").out, mentions("clearance 0.0500"));
    succeed("conform in.tif lines.geojson third.tif");
    const Raster first = read_raster("first.tif"), third = read_raster("third.tif");
    const Json line = read_json("lines.geojson")["features"][0]["geometry"]["coordinates"];
    const Vec2 middle{line[line.size() / 2][0], line[line.size() / 2][1]};
    CHECK_THAT(sample_at(third, middle), near(sample_at(first, middle), 0.02));
}

TEST_CASE("masks match the roads' areas within 2%, and never sum past 255", "[level]") {
    const double cell = GENERATE(0.7, 3.0, 10.0);
    CAPTURE(cell);
    const Scratch scratch;
    write_raster("in.tif", raster_of(
                               ceil_int(320 / cell), ceil_int(300 / cell),
                               [](Vec2 p) { return 50 + 0.02 * p.y; }, cell));
    write_file(
        "roads.json",
        R"({"roads": [{"points": [[40, 41.3, 54], [290, 41.3, 54]], "shoulder": 8}, {"tier": "rugged", "shoulder": 5, "points": [[40, 120, 50], [240, 270, 50]]},
        {"bridge": true, "points": [[20, 280, 70], [120, 280, 70]]}]})");
    succeed("conform in.tif roads.json out.tif --masks masks.tif");
    succeed("conform in.tif roads.json out.tif --masks masks.png");
    const std::array names{"asphalt", "dirt", "shoulder", "cut", "fill"};
    const std::array areas{250.0 * 7, 250.0 * 4, 2 * 257 * 8 + pi * 64 + 2 * 254 * 5 + pi * 25};
    Heights total(read_raster("in.tif").samples.window);
    for (size_t i = 0; i < names.size(); ++i) {
        const Raster band = read_raster("masks.tif", static_cast<int>(i) + 1);
        CHECK(band.description == names[i]);
        CHECK(same(read_raster(fmt::format("masks.{}.png", names[i])).samples, band.samples));
        if (i < areas.size())
            CHECK_THAT(sum_of(band.samples) / 255 * cell * cell, near(areas[i], areas[i] * 0.02));
        std::transform(total.values.begin(), total.values.end(), band.samples.values.begin(),
                       total.values.begin(), std::plus<>());
    }
    CHECK(*std::max_element(total.values.begin(), total.values.end()) == 255);
    CHECK(sample_at(read_raster("masks.tif", 5), {150, 56}) > 100);
    CHECK(sample_at(read_raster("masks.tif", 4), {150, 56}) == 0);
}

TEST_CASE("colours fade across the palette band, from unrounded heights, with roads in their material",
          "[level]") {
    const Scratch scratch;
    write_raster("in.tif", raster_of(400, 60, [](Vec2 p) { return p.x * 0.05; }));
    write_file("roads.json", R"({"roads": [{"points": [[10, 50], [390, 50]]}]})");
    write_file(
        "config.json",
        R"({"palette": [{"height": 0, "color": "#000000"}, {"height": 10, "color": "#c86400"}], "palette_band": 4})");
    succeed("conform in.tif roads.json out.tif --config config.json --colormap colors.png");
    const Raster red = read_raster("colors.png", 1);
    CHECK(std::array{sample_at(red, {159, 5}), sample_at(red, {200, 5}), sample_at(red, {241, 5})} ==
          std::array{0.0, 100.0, 200.0});
    CHECK(largest_step(red.samples, {0, 40, 399, 18}) <= 3);  // 200 levels over 80 texels.
    CHECK(sample_at(red, {300, 50}) == 62);
    succeed("conform in.tif roads.json out.tif --colormap colors.tif");
    CHECK(largest_step(read_raster("colors.tif", 2).samples, {0, 40, 399, 18}) <= 1);
}

TEST_CASE("a preview shows the bake north up, whole or through a window", "[level]") {
    const Scratch scratch;
    write_raster("in.tif", raster_of(3000, 3000, [](Vec2) { return 10; }), {"TILED=YES", "COMPRESS=DEFLATE"});
    write_file("roads.json", R"({"roads": [{"points": [[100, 2700, 14], [1400, 2700, 14]], "width": 40}]})");
    succeed("conform in.tif roads.json out.tif");
    // The last panel is cut and fill, in which fill is blue.
    const auto is_blue_at = [](double across, double down) {
        const int col = floor_int(932 + 900 * across), row = floor_int(1016 + 900 * down);
        return read_raster("p.png", 3).samples(col, row) > read_raster("p.png", 1).samples(col, row) + 60;
    };
    succeed("preview out.tif p.png");
    CHECK(is_blue_at(0.25, 0.1));
    CHECK_FALSE(is_blue_at(0.25, 0.9));
    succeed("preview out.tif p.png --window 1300,2600,1500,2800");
    CHECK(is_blue_at(0.25, 0.5));
    CHECK_FALSE(is_blue_at(0.75, 0.5));
    CHECK_THAT(run("preview out.tif p.png --window 9000,9000,100").err, mentions("misses the map"));
}

TEST_CASE("a map on the globe keeps north at its first row, in the mesh for Godot and Unreal too",
          "[level]") {
    const Scratch scratch;
    write_world_on_the_globe();
    succeed("conform in.tif roads.geojson out.tif --mesh map.glb");
    for (const char* axes : {"godot", "unreal"}) {
        succeed(fmt::format("conform in.tif roads.geojson out.tif --axes {} --mesh engine.glb", axes));
        CHECK(Glb("engine.glb").triangles() == Glb("map.glb").triangles());
    }
}

TEST_CASE("the mesh and the masks lie on the terrain as each engine imports it", "[level]") {
    const std::string engine =
        GENERATE("--engine unity", "--axes unity", "--engine terrain3d", "--axes unreal");
    // No place of its own; north up; and turned on the globe.
    const auto transform = GENERATE(values<std::optional<std::array<double, 6>>>(
        {std::nullopt, {{9e5, 1, 0, 5e6, 0, -1}}, {{9e5, 0.6, 0.8, 5e6, 0.8, -0.6}}}));
    CAPTURE(engine, transform.has_value());
    const Scratch scratch;
    write_raster("in.tif", {Heights({0, 0, 257, 257}, 10), "Float32", transform});
    const auto t = transform.value_or(std::array<double, 6>{-0.5, 1, 0, -0.5, 0, 1});
    const Affine to_map{{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
    const Vec2 from = to_map({20.5, 30.5}), to = to_map({60.5, 30.5});
    write_file("roads.geojson",
               fmt::format(R"({{"type": "LineString", "coordinates": [[{}, {}], [{}, {}]]}})", from.x, from.y,
                           to.x, to.y));
    succeed("conform in.tif roads.geojson out.r32 --mesh m.glb --masks m.png " + engine);

    // The road's middle is at column 40 and row 30. Unity takes a map whose rows run south flipped, and
    // negates X.
    const bool is_unity = engine.ends_with("unity");
    const double row = is_unity && transform ? 256 - 30 : 30, centre = transform ? 128 : 0;
    const Json box = Glb("m.glb").json["accessors"][0];
    const auto middle = [&](size_t axis) {
        return (box["min"][axis].get<double>() + box["max"][axis].get<double>()) / 2;
    };
    CHECK_THAT(middle(0) * (is_unity ? -1 : 1), near(40 - centre, 1e-3));
    CHECK_THAT(middle(2), near(row - centre, 1e-3));
    CHECK(read_raster("m.asphalt.png").samples(40, static_cast<int>(is_unity ? 256 - row : row)) == 255);
}

}  // namespace pathground::test
