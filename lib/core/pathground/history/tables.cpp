#include "pathground/history/tables.h"

#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/history/bytes.h"

namespace pathground {
namespace {

constexpr size_t largest_table = size_t{1} << 32U;
/// Footprints are packed in batches of about this many vertices, so that all threads share the work.
constexpr size_t batch_vertices = 16384;

template <class Stream, class Entry>
void transfer_entry(Stream& stream, Entry& entry) {
    for (auto* number :
         {&entry.samples_hash, &entry.encoded_hash, &entry.base_hash, &entry.source_hash, &entry.fingerprint,
          &entry.diff_hash, &entry.edits_offset, &entry.edits_size, &entry.measures.changed_texels})
        stream.value(*number);
    auto& measures = entry.measures;
    for (auto* number :
         {&measures.cut, &measures.fill, &measures.clearance, &measures.steepest, &measures.edge_gap})
        stream.value(*number);
    stream.list(measures.floating);
    stream.list(measures.trespasses);
    stream.list(entry.soundings, [&](auto& soundings) {
        stream.value(soundings.key);
        stream.list(soundings.heights);
    });
}

template <class Stream, class SomeFootprint>
void transfer_footprint(Stream& stream, SomeFootprint& footprint) {
    for (auto* text : {&footprint.name, &footprint.tier, &footprint.material}) stream.list(*text);
    stream.value(footprint.role);
    stream.value(footprint.earthworks);
    stream.value(footprint.width);
    stream.list(footprint.vertices);
    stream.list(footprint.triangles);
    stream.list(footprint.seams);
}

/// Along a strip each triangle's corners are those of two before, plus two, so differences pack to nothing.
void difference_triangles(std::vector<Triangle>& triangles, bool undo) {
    for (size_t n = 2; n < triangles.size(); ++n) {
        const size_t i = undo ? n : triangles.size() + 1 - n;
        for (size_t k = 0; k < 3; ++k)
            triangles[i][k] += undo ? triangles[i - 2][k] : 0 - triangles[i - 2][k];
    }
}

void require_sound(const Footprint& footprint) {
    const auto is_vertex = [&](uint32_t index) { return index < footprint.vertices.size(); };
    const auto is_number = [](double value) { return std::abs(value) <= 1e18; };
    bool sound = footprint.role <= Role::protect;
    for (const Vec3& p : footprint.vertices)
        sound = sound && is_number(p.x) && is_number(p.y) && is_number(p.z);
    for (const Triangle& t : footprint.triangles) sound = sound && std::all_of(t.begin(), t.end(), is_vertex);
    for (const auto& seam : footprint.seams) sound = sound && is_vertex(seam[0]) && is_vertex(seam[1]);
    if (!sound) fail_damaged();
}

}  // namespace

Bytes encode_entries(const std::vector<BlockEntry>& entries) {
    ByteWriter out;
    out.list(entries, [&](const BlockEntry& entry) { transfer_entry(out, entry); });
    return pack(out.bytes);
}

std::vector<BlockEntry> decode_entries(ByteView bytes) {
    const Bytes table = unpack(bytes, largest_table);
    ByteReader in{table};
    std::vector<BlockEntry> entries;
    in.list(entries, [&](BlockEntry& entry) { transfer_entry(in, entry); });
    return entries;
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
        ByteWriter out;
        out.list(batches[i], [&](const Footprint* footprint) {
            Footprint copy = *footprint;
            difference_triangles(copy.triangles, false);
            transfer_footprint(out, copy);
        });
        return pack(out.bytes);
    });
    ByteWriter out;
    out.list(packed, [&](const Bytes& batch) { out.list(batch); });
    return std::move(out.bytes);
}

std::vector<Footprint> decode_footprints(ByteView bytes) {
    ByteReader whole{bytes};
    std::vector<Bytes> packed;
    whole.list(packed, [&](Bytes& batch) { whole.list(batch); });
    const auto decode_batch = [&](size_t i) {
        const Bytes table = unpack(packed[i], largest_table);
        ByteReader in{table};
        std::vector<Footprint> batch;
        in.list(batch, [&](Footprint& footprint) {
            transfer_footprint(in, footprint);
            difference_triangles(footprint.triangles, true);
            require_sound(footprint);
        });
        return batch;
    };
    return parallel_concat(packed.size(), decode_batch);
}

}  // namespace pathground
