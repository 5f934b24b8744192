#include "pathground/history/encoding.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/history/bytes.h"

namespace pathground {

namespace {

/// Footprints are packed in batches of about this many vertices, so that all threads share the work.
constexpr size_t batch_vertices = 16384;

// Each `transfer` function describes one layout, for a ByteWriter and a ByteReader alike.

template <class Stream, class SomeStorage>
void transfer_storage(Stream& stream, SomeStorage& storage) {
    double no_data = storage.no_data.value_or(unknown);
    stream.values(storage.type, storage.scale, storage.offset, no_data, storage.engine_slack);
    if constexpr (!std::is_const_v<SomeStorage>)
        storage.no_data = known(no_data) ? std::optional(no_data) : std::nullopt;
}

template <class Stream, class SomeManifest, class Blocks, class Extents>
void transfer_index(Stream& stream, SomeManifest& manifest, Blocks& blocks, Extents& imprints) {
    stream.list(manifest.bake);
    stream.flag(manifest.in_place);
    stream.values(manifest.window.col, manifest.window.row, manifest.window.width, manifest.window.height);
    transfer_storage(stream, manifest.storage);
    transfer_storage(stream, manifest.original);
    stream.flag(manifest.original_is_half);
    stream.list(blocks, [&](auto& entry) {
        stream.values(entry.imprint_texels, entry.samples_hash, entry.stored_hash, entry.base_hash);
    });
    stream.list(imprints, [&](auto& extent) { stream.values(extent.offset, extent.size, extent.checksum); });
}

template <class Stream, class SomeManifest>
void transfer_setup(Stream& stream, SomeManifest& manifest) {
    auto& frame = manifest.frame;
    stream.values(frame.grid.cols, frame.grid.rows);
    for (auto* vector : {&frame.grid.cell, &frame.texel_to_map.origin, &frame.texel_to_map.x_axis,
                         &frame.texel_to_map.y_axis})
        stream.values(vector->x, vector->y);
    stream.values(frame.height_unit, frame.axes, manifest.bed, manifest.revision);
    for (auto* flag : {&frame.in_degrees, &frame.is_georeferenced, &manifest.keep_type}) stream.flag(*flag);
    for (auto* text : {&frame.crs, &manifest.settings, &manifest.road_options, &manifest.map_flags})
        stream.list(*text);
}

template <class Stream, class SomeManifest>
void transfer_roads(Stream& stream, SomeManifest& manifest) {
    stream.list(manifest.parts, [&](auto& part) {
        stream.list(part.id);
        stream.values(part.hash, part.at.x, part.at.y);
    });
    stream.list(manifest.warnings, [&](auto& warning) {
        for (auto* text : {&warning.code, &warning.road, &warning.message}) stream.list(*text);
        stream.values(warning.at.x, warning.at.y, warning.excess);
    });
}

template <class Stream, class Recipe, class Blocks>
void transfer_cache(Stream& stream, Recipe& recipe, Blocks& blocks) {
    stream.values(recipe);
    for (auto& entry : blocks) {
        stream.values(entry.source_hash, entry.fingerprint, entry.diff_hash, entry.undeclared_voids,
                      entry.measures.changed_texels);
        transfer_measures_and_soundings(stream, entry);
    }
}

template <class Stream, class SomeFootprint>
void transfer_footprint(Stream& stream, SomeFootprint& footprint) {
    for (auto* text : {&footprint.name, &footprint.tier, &footprint.material}) stream.list(*text);
    auto& works = footprint.earthworks;
    stream.values(footprint.role, works.shoulder, works.falloff, works.max_falloff, works.cut_slope,
                  works.fill_slope, footprint.width);
    stream.list(footprint.vertices, [&](auto& p) { stream.values(p.x, p.y, p.z); });
    stream.list(footprint.triangles,
                [&](auto& corners) { stream.values(corners[0], corners[1], corners[2]); });
    stream.list(footprint.seams, [&](auto& ends) { stream.values(ends[0], ends[1]); });
}

template <class Stream, class SomeFootprint>
void transfer_details(Stream& stream, SomeFootprint& footprint) {
    stream.list(footprint.bank_slopes, [&](auto& slopes) { stream.values(slopes.cut, slopes.fill); });
    stream.list(footprint.abutments, [&](auto& line) {
        stream.values(line.at.x, line.at.y, line.ahead.x, line.ahead.y, line.span);
    });
    stream.list(footprint.marked_sides,
                [&](auto& side) { stream.values(side.ends[0], side.ends[1], side.kind); });
    stream.values(footprint.lod, footprint.origin, footprint.headroom);
    stream.flag(footprint.is_walled);
    stream.flag(footprint.is_reversed);
    stream.list(footprint.uv, [&](auto& uv) { stream.values(uv[0], uv[1]); });
    stream.list(footprint.spine, [&](auto& p) { stream.values(p.at.x, p.at.y, p.at.z, p.half_width); });
    stream.list(footprint.patch);
    stream.list(footprint.uprights, [&](auto& face) {
        for (auto& p : face) stream.values(p.x, p.y, p.z);
    });
}

/// Along a strip each triangle's corners are those of two before, plus two, so differences pack to nothing.
void take_differences(std::vector<Triangle>& triangles) {
    for (size_t end = triangles.size(); end > 2; --end)
        for (size_t k = 0; k < 3; ++k) triangles[end - 1][k] -= triangles[end - 3][k];
}

void add_differences(std::vector<Triangle>& triangles) {
    for (size_t i = 2; i < triangles.size(); ++i)
        for (size_t k = 0; k < 3; ++k) triangles[i][k] += triangles[i - 2][k];
}

template <class Transfer>
Bytes encoded(Transfer&& transfer) {
    ByteWriter out;
    transfer(out);
    return pack(out.bytes);
}

template <class Transfer>
void decode(ByteView packed, Transfer&& transfer) {
    const Bytes bytes = unpack(packed);
    ByteReader in{bytes};
    transfer(in);
}

}  // namespace

Bytes encode_index(const Manifest& manifest, const std::vector<BlockEntry>& blocks,
                   const std::vector<Extent>& imprints) {
    return encoded([&](ByteWriter& out) { transfer_index(out, manifest, blocks, imprints); });
}

void decode_index(ByteView bytes, History& history, std::vector<Extent>& imprints) {
    decode(bytes, [&](ByteReader& in) { transfer_index(in, history.manifest, history.blocks, imprints); });
    if (imprints.size() != history.blocks.size()) fail_damaged();
}

Bytes encode_setup(const Manifest& manifest) {
    return encoded([&](ByteWriter& out) { transfer_setup(out, manifest); });
}

void decode_setup(ByteView bytes, Manifest& manifest) {
    decode(bytes, [&](ByteReader& in) { transfer_setup(in, manifest); });
}

Bytes encode_roads(const Manifest& manifest) {
    return encoded([&](ByteWriter& out) { transfer_roads(out, manifest); });
}

void decode_roads(ByteView bytes, Manifest& manifest) {
    decode(bytes, [&](ByteReader& in) { transfer_roads(in, manifest); });
}

Bytes encode_earlier_blocks(const Manifest& manifest) {
    return encoded([&](ByteWriter& out) { out.list(manifest.earlier_blocks); });
}

void decode_earlier_blocks(ByteView bytes, Manifest& manifest) {
    decode(bytes, [&](ByteReader& in) { in.list(manifest.earlier_blocks); });
}

Bytes encode_cache(const Manifest& manifest, const std::vector<BlockEntry>& blocks) {
    return encoded([&](ByteWriter& out) { transfer_cache(out, manifest.recipe, blocks); });
}

void decode_cache(ByteView bytes, History& history) {
    decode(bytes, [&](ByteReader& in) { transfer_cache(in, history.manifest.recipe, history.blocks); });
}

Bytes encode_footprints(std::span<const Footprint* const> footprints) {
    std::vector<std::vector<const Footprint*>> batches;
    size_t vertices = batch_vertices;
    for (const Footprint* footprint : footprints) {
        if (vertices >= batch_vertices) {
            batches.emplace_back();
            vertices = 0;
        }
        batches.back().push_back(footprint);
        vertices += footprint->vertices.size();
    }
    const std::vector<Bytes> packed = parallel_map(batches.size(), [&](size_t i) {
        return encoded([&](ByteWriter& out) {
            out.list(batches[i], [&](const Footprint* footprint) {
                Footprint copy = *footprint;
                take_differences(copy.triangles);
                transfer_footprint(out, copy);
                transfer_details(out, copy);
            });
        });
    });
    ByteWriter out;
    out.list(packed, [&](const Bytes& batch) { out.list(batch); });
    return std::move(out.bytes);
}

std::vector<Footprint> decode_footprints(ByteView bytes, bool has_details) {
    ByteReader whole{bytes};
    std::vector<Bytes> packed;
    whole.list(packed, [&](Bytes& batch) { whole.list(batch); });
    return parallel_concat(packed.size(), [&](size_t i) {
        std::vector<Footprint> batch;
        decode(packed[i], [&](ByteReader& in) {
            in.list(batch, [&](Footprint& footprint) {
                transfer_footprint(in, footprint);
                if (has_details) transfer_details(in, footprint);
                add_differences(footprint.triangles);
                require_sound(footprint);
            });
        });
        return batch;
    });
}

void require_sound(const History& history) {
    const Manifest& manifest = history.manifest;
    const Window& window = manifest.window;
    const Grid& grid = manifest.frame.grid;
    for (const int side : {window.col, window.row, window.width, window.height, grid.cols, grid.rows})
        if (side < 0 || side > limits::map_side) fail_damaged();
    for (const Storage* storage : {&manifest.storage, &manifest.original})
        if (storage->type > SampleType::float64 || storage->scale <= 0 ||
            !std::isfinite(storage->scale + storage->offset + storage->engine_slack))
            fail_damaged();
    if (std::min(grid.cell.x, grid.cell.y) <= 0 || manifest.frame.axes > Axes::unreal ||
        history.blocks.size() != Tiling{window, block_side, block_side}.count())
        fail_damaged();
}

}  // namespace pathground
