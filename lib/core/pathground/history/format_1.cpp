#include "pathground/history/format_1.h"

#include "pathground/core/json.h"
#include "pathground/history/bytes.h"

namespace pathground {

namespace {

/// What `revision` would have been in the release that wrote this format.
constexpr uint64_t first_revision = 0x20ac70c109ce18ea;

uint64_t checksum_of(const ByteSource& source, uint64_t size) {
    constexpr uint64_t piece = 256U << 10U;
    StreamHash hash;
    for (uint64_t offset = 0; offset < size; offset += piece)
        hash.add(source.read(offset, std::min(piece, size - offset)));
    return hash.value();
}

Vec2 vector_in(const Json& json) { return {json.at("x"), json.at("y")}; }

Storage storage_in(const Json& json) {
    const Json& no_data = json.at("no_data");
    return {json.at("type"), json.at("scale"), json.at("offset"),
            no_data.is_null() ? std::nullopt : std::optional(no_data.get<double>()), json.at("engine_slack")};
}

Frame frame_in(const Json& json) {
    const Json &grid = json.at("grid"), &affine = json.at("texel_to_map");
    Frame frame{
        {grid.at("cols"), grid.at("rows"), vector_in(grid.at("cell"))},
        {vector_in(affine.at("origin")), vector_in(affine.at("x_axis")), vector_in(affine.at("y_axis"))},
        json.at("crs"),
        json.at("in_degrees"),
        json.at("height_unit"),
        json.at("axes")};
    frame.is_georeferenced = !frame.crs.empty();
    return frame;
}

Manifest manifest_in(const Json& json) {
    const Json& window = json.at("window");
    Manifest manifest{.bake = json.at("bake"),
                      .in_place = json.at("in_place"),
                      .window = {window.at("col"), window.at("row"), window.at("width"), window.at("height")},
                      .storage = storage_in(json.at("storage")),
                      .original = storage_in(json.at("original")),
                      .original_is_half = json.at("original_is_half"),
                      .frame = frame_in(json.at("frame")),
                      .bed = json.at("settings").at("bed"),
                      .settings = to_text(json.at("settings")),
                      .road_options = to_text(json.at("road_options")),
                      .map_flags = to_text(json.at("map_options")),
                      .revision = first_revision};
    // This format did not record the choice. Samples that are still as they were either needed none, or were
    // kept.
    manifest.keep_type = manifest.storage.type == manifest.original.type && !manifest.original_is_half;
    for (const Json& part : json.at("parts"))
        manifest.parts.push_back({part.at("id"), part.at("hash"), vector_in(part.at("at"))});
    for (const Json& warning : json.at("warnings"))
        manifest.warnings.push_back({warning.at("code"), warning.at("road"), vector_in(warning.at("at")),
                                     warning.at("message"), as_number(warning.at("excess")).value_or(0)});
    return manifest;
}

}  // namespace

Extent read_format_1(const ByteSource& source, History& history, std::vector<Extent>& imprints) {
    constexpr uint64_t trailer_size = 4 * sizeof(uint64_t);
    const uint64_t end = source.size - trailer_size;
    uint64_t footprints = 0, blocks = 0, manifest = 0, checksum = 0;
    const Bytes trailer = source.read(end, trailer_size);
    ByteReader{trailer}.values(footprints, blocks, manifest, checksum);
    if (checksum_of(source, source.size - sizeof checksum) != checksum || footprints > blocks ||
        blocks > manifest || manifest > end)
        fail_damaged();

    try {
        history.manifest = manifest_in(parse_json(text_of(unpack(source.read(manifest, end - manifest)))));
    } catch (const Json::exception&) {
        fail_damaged();
    }

    const Bytes table = unpack(source.read(blocks, manifest - blocks));
    ByteReader in{table};
    in.list(history.blocks, [&](BlockEntry& entry) {
        Extent& imprint = imprints.emplace_back();
        in.values(entry.samples_hash, entry.stored_hash, entry.base_hash, entry.source_hash,
                  entry.fingerprint, entry.diff_hash, imprint.offset, imprint.size,
                  entry.measures.changed_texels);
        transfer_measures_and_soundings(in, entry);
        if (imprint.offset > footprints || imprint.size > footprints - imprint.offset) fail_damaged();
        entry.imprint_texels = imprint.size > 0 ? std::max<uint64_t>(entry.measures.changed_texels, 1) : 0;
    });
    return {footprints, blocks - footprints};
}

}  // namespace pathground
