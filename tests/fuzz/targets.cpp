#include "fuzz/targets.h"

#include "pathground/core/fail.h"
#include "pathground/evidence/remains.h"
#include "pathground/gis/gltf_space.h"
#include "pathground/ground/memory_store.h"
#include "pathground/history/bytes.h"
#include "pathground/history/imprint.h"
#include "pathground/history/restore_file.h"
#include "pathground/readers/read_csv.h"
#include "pathground/readers/read_gltf.h"
#include "pathground/readers/read_obj.h"
#include "pathground/readers/read_opendrive.h"
#include "pathground/readers/read_osm.h"
#include "pathground/roads/check.h"
#include "pathground/roads/config.h"
#include "pathground/roads/digest.h"
#include "pathground/roads/interpret.h"
#include "pathground/roads/place.h"
#include "pathground/roads/read_json.h"
#include "pathground/roads/tags.h"
#include "pathground/system/files.h"
#include "support/ground.h"

namespace pathground::fuzz {
namespace {

void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

template <class Work>
void unless_refused(Work&& work) {
    try {
        work();
    } catch (const Error&) {
        return;
    }
}

void require_promise(std::span<const Footprint> footprints, const Grid& grid, const Heights& base,
                     const Storage& storage, int tile) {
    for (const Footprint& footprint : footprints)
        for (const Vec3& p : footprint.vertices)
            require(std::isfinite(p.x + p.y + p.z), "a vertex is not finite");
    const Heights ground = test::conformed(footprints, grid, base, 0.05, storage, tile);
    for (size_t i = 0; i < ground.values.size(); ++i)
        require(known(ground.values[i]) == known(base.values[i]), "no data came or went");
    require(test::clearance(footprints, grid, ground) >= 0.05 - 1e-4, "the promise is broken");
}

/// Takes numbers from the front of the input, and zeros once it runs out.
struct Numbers {
    std::string_view bytes;

    unsigned byte() {
        const unsigned value = bytes.empty() ? 0 : static_cast<unsigned char>(bytes[0]);
        bytes.remove_prefix(bytes.empty() ? 0 : 1);
        return value;
    }
    /// Often whole or half numbers, which land exactly on texels and diagonals.
    double place() {
        const double coarse = byte() / 4.0 - 12;
        const unsigned fine = byte();
        return coarse + (fine < 128   ? 0
                         : fine < 140 ? std::ldexp(1.0, -40 + static_cast<int>(fine - 128) * 3)
                                      : fine / 1021.0);
    }
};

void read_features(const std::function<FeatureFile(const Frame&)>& read) {
    static const Settings settings = default_settings();
    const Frame frame{{24, 24, {4, 4}}, {{}, {4, 0}, {0, 4}}};
    unless_refused([&] {
        Network network;
        FeatureFile file = read(frame);
        place_features(file, frame, {});
        interpret(file, frame, settings, {}, network);
        require_sound(network);
    });
}

}  // namespace

void roads(std::string_view input) {
    static const Frame frame{{24, 24, {4, 4}}, {{}, {4, 0}, {0, 4}}};
    static const Heights base = test::make_ground(frame.grid, [](Vec2 p) {
        return p.x > 80 && p.y > 80 ? unknown : 10 + 0.2 * p.x + 3 * std::sin(p.y / 9);
    });
    static const Settings settings = default_settings();
    unless_refused([&] {
        Network network;
        if (input.starts_with('{')) {
            FeatureFile file = features_in(parse_road_text(input), {});
            place_features(file, frame, {});
            interpret(file, frame, settings, {}, network);
        } else {
            for (Footprint& surface : parse_obj(input, frame, {"mesh"}, ""))
                network.meshes.push_back({std::move(surface), ""});
        }
        require_sound(network);
        require_on_map(network, frame);
        digest(network, frame.grid.cell);
        require_promise(design(network, test::site_on(frame.grid, base), true).footprints, frame.grid, base,
                        {}, 256);
    });
}

void table(std::string_view input) {
    read_features([&](const Frame& frame) { return parse_csv_roads(input, frame); });
}

void opendrive(std::string_view input) {
    read_features([&](const Frame& frame) {
        OpenDrive file = parse_opendrive(std::string(input));
        // Roads as long as the limit allows take seconds, and find nothing more.
        for (DriveRoad& road : file.roads) road.length = std::min(road.length, 500.0);
        return surfaces_of(file, frame);
    });
}

void overpass(std::string_view input) {
    read_features([&](const Frame& frame) {
        const Json document = parse_road_text(input);
        return is_overpass(document) ? read_osm({{}, &document}, frame, default_settings(), {})
                                     : FeatureFile{};
    });
}

void gltf(std::string_view input) {
    const Frame frame{{24, 24, {4, 4}}, {{}, {4, 0}, {0, 4}}};
    unless_refused([&] {
        const Obj mesh = parse_gltf(input, frame, gltf_space(frame, {}),
                                    [&](const std::string&) { return std::string(input); });
        for (const Footprint& surface : mesh_surfaces(mesh, frame, {"mesh"}, "")) require_sound(surface);
    });
}

void config(std::string_view input) {
    std::string text;
    unless_refused([&] { text = config_text(settings_from_json(parse_json(input))); });
    require(text.empty() || config_text(settings_from_json(parse_json(text))) == text,
            "printed settings read back as others");
}

void tags(std::string_view input) {
    require(std::isfinite(parse_length(input).value_or(0) + 0 * parse_first_number(input).value_or(0)),
            "a length is not finite");
    for (const auto& [key, value] : parse_other_tags(input))
        require(key.size() + value.size() <= input.size(), "a tag grew");
    is_bridge(input);
    is_tunnel(input);
    material_from_surface(input);
}

void record(std::string_view input) {
    if (input.empty()) return;
    const ByteView rest = bytes_of(input.substr(1));
    unless_refused([&] {
        ByteWriter wrapped;
        MemoryHistory history;
        history.blocks.resize(2);
        std::vector<Extent> extents;
        switch (input[0]) {
            case 'w': RestoreFile(source_of(rest)).footprints(); break;
            case 'i': decode_index(pack(rest), history, extents); break;
            case 's': decode_setup(pack(rest), history.manifest); break;
            case 'r': decode_roads(pack(rest), history.manifest); break;
            case 'c': decode_cache(pack(rest), history); break;
            case 'f':
                wrapped.values(uint64_t{1});
                wrapped.list(pack(rest));
                decode_footprints(wrapped.bytes, true);
                break;
            case 'e':
                // The runs, and then each plane, are split at '|' and compressed, which no fuzzer could do
                // itself.
                for (size_t start = 1, end = 0; start <= input.size(); start = end + 1) {
                    end = std::min(input.find('|', start), input.size());
                    wrapped.list(pack(bytes_of(input.substr(start, end - start))));
                }
                for (const SampleType type :
                     {SampleType::uint8, SampleType::int16, SampleType::float32, SampleType::int64})
                    unless_refused([&] {
                        const Window block{0, 0, 8, 8};
                        take_out(unpack_imprint(wrapped.bytes, block.size(), sample_size(type)),
                                 Samples(block, sample_size(type)), block, {type}, {});
                    });
                break;
            default: decode_footprints(rest, true);
        }
    });
}

void conformer(std::string_view input) {
    Numbers numbers{input};
    const Grid grid{19, 17, {0.5 * (1 + numbers.byte() % 8), 0.5 * (1 + numbers.byte() % 8)}};
    const Storage storage =
        numbers.byte() % 2 == 0 ? Storage{} : Storage{SampleType::uint16, 1.0 / 64, 0, 65535};
    test::Random random(numbers.byte());
    const double roughness = numbers.byte() / 16.0;
    const Heights base = test::make_ground(
        grid, [&](Vec2) { return random.below(60) == 0 ? unknown : random.between(0, roughness); }, storage);
    const int tile = 3 + static_cast<int>(numbers.byte() % 20);
    std::vector<Footprint> footprints;
    while (!numbers.bytes.empty() && footprints.size() < 6) {
        Footprint& footprint = footprints.emplace_back();
        const unsigned kind = numbers.byte();
        footprint.role = static_cast<Role>(kind % 8 < 5 ? 0 : kind % 4);
        footprint.earthworks = {numbers.byte() / 64.0, numbers.byte() / 32.0, numbers.byte() / 16.0};
        for (uint32_t i = 0; i < 3 + kind / 32; ++i) {
            footprint.vertices.push_back({numbers.place(), numbers.place(), 0.05 + numbers.byte() / 16.0});
            if (i >= 2) footprint.add_triangle(i - 2, i - 1, i);
        }
    }
    require_promise(footprints, grid, base, storage, tile);
}

}  // namespace pathground::fuzz
