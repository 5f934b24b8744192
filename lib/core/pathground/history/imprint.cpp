#include "pathground/history/imprint.h"

#include "pathground/history/bytes.h"
#include "pathground/history/sculpt.h"

// Changed texels come in runs along a row. Each value is stored as its difference from the one before, with
// the sign folded into the lowest bit, and split into planes of bytes: the high planes are then nearly all
// zero.
namespace pathground {
namespace {

/// Texels to skip, then texels that changed.
using Run = std::array<uint32_t, 2>;

template <class Bits>
void write_planes(std::vector<Bits>& values, ByteWriter& out) {
    constexpr unsigned top = 8 * sizeof(Bits) - 1;
    Bits last = 0;
    for (Bits& value : values) {
        const auto step = static_cast<Bits>(value - last);
        last = value;
        value = static_cast<Bits>(static_cast<Bits>(step << 1U) ^ static_cast<Bits>(0 - (step >> top)));
    }
    const size_t count = values.size();
    Bytes plane(count);
    for (unsigned shift = 0; shift < top; shift += 8) {
        const Bits* from = values.data();
        std::byte* to = plane.data();
        for (size_t i = 0; i < count; ++i) to[i] = static_cast<std::byte>(from[i] >> shift);
        out.list(pack(plane));
    }
}

template <class Bits>
std::vector<Bits> read_planes(ByteReader& in, size_t count) {
    std::vector<Bits> values(count);
    Bytes packed;
    for (unsigned shift = 0; shift < 8 * sizeof(Bits); shift += 8) {
        in.list(packed);
        const Bytes plane = unpack(packed, count);
        if (plane.size() != count) fail_damaged();
        for (size_t i = 0; i < count; ++i)
            values[i] |= static_cast<Bits>(static_cast<Bits>(plane[i]) << shift);
    }
    Bits last = 0;
    for (Bits& value : values)
        value = last = static_cast<Bits>(last + ((value >> 1U) ^ static_cast<Bits>(0 - (value & 1U))));
    return values;
}

template <class Bits>
Bytes encode(const Samples& before, const Samples& after) {
    const std::byte *old_bits = before.bytes.data(), *new_bits = after.bytes.data();
    const auto differs = [&](size_t i) { return load<Bits>(old_bits, i) != load<Bits>(new_bits, i); };
    std::vector<Run> runs;
    std::vector<Bits> olds, news;
    for (size_t i = 0, size = before.window.size(); i < size;) {
        const size_t start = i;
        while (i < size && !differs(i)) ++i;
        const size_t first = i;
        while (i < size && differs(i)) ++i;
        if (i == first) break;
        runs.push_back({static_cast<uint32_t>(first - start), static_cast<uint32_t>(i - first)});
        for (const auto& [values, bits] : {std::pair(&olds, old_bits), std::pair(&news, new_bits)}) {
            values->resize(values->size() + i - first);
            std::memcpy(&values->back() + 1 - (i - first), bits + first * sizeof(Bits),
                        (i - first) * sizeof(Bits));
        }
    }
    if (runs.empty()) return {};
    ByteWriter out;
    out.list(pack(std::as_bytes(std::span(runs))));
    write_planes(olds, out);
    write_planes(news, out);
    return std::move(out.bytes);
}

std::vector<Run> read_runs(ByteReader& in, size_t texels, size_t& changed) {
    Bytes packed;
    in.list(packed);
    const Bytes bytes = unpack(packed, texels * sizeof(Run));
    std::vector<Run> runs;
    size_t end = 0;
    for (size_t i = 0; i < bytes.size() / sizeof(Run); ++i) {
        const Run& run = runs.emplace_back(load<Run>(bytes.data(), i));
        changed += run[1];
        end += size_t{run[0]} + run[1];
    }
    if (end > texels) fail_damaged();
    return runs;
}

template <class Sample>
void undo(ByteView edits, const Storage& storage, Undone& result) {
    using Bits =
        std::conditional_t<sizeof(Sample) == 1, uint8_t,
                           std::conditional_t<sizeof(Sample) == 2, uint16_t,
                                              std::conditional_t<sizeof(Sample) == 4, uint32_t, uint64_t>>>;
    ByteReader in{edits};
    size_t count = 0;
    const std::vector<Run> runs = read_runs(in, result.base.window.size(), count);
    const std::vector<Bits> olds = read_planes<Bits>(in, count), news = read_planes<Bits>(in, count);
    const Rounder in_samples({storage.type, 1, 0, storage.no_data});
    const double tolerance = rerounding(storage.type);
    const auto value = [](Bits bits) { return static_cast<double>(std::bit_cast<Sample>(bits)); };
    std::byte* samples = result.base.bytes.data();
    const Window& window = result.base.window;
    Tile<Change> changes;                          // Left empty in the usual case, where all is as baked.
    std::vector<std::pair<size_t, Bits>> changed;  // A texel, and what it holds now.
    size_t texel = 0, k = 0;
    for (const auto& [skip, length] : runs)
        for (const size_t end = (texel += skip) + length; texel < end; ++texel, ++k) {
            const auto now = load<Bits>(samples, texel);
            store(samples, texel, olds[k]);
            const Change change =
                now == news[k] ? Change{} : change_of(value(olds[k]), value(news[k]), value(now), tolerance);
            if (change.fate == Fate::baked) {
                ++result.baked;
                continue;
            }
            result.moved += std::abs(change.rise) <= tolerance ? 0 : 1;
            if (changed.empty()) changes = Tile<Change>(window);
            changes.values[texel] = change;
            changed.emplace_back(texel, now);
        }

    // A map that was put back whole has no sculpting to search for.
    const auto is_sculpted = [&](const auto& entry) {
        return changes.values[entry.first].fate == Fate::sculpted;
    };
    if (std::none_of(changed.begin(), changed.end(), is_sculpted)) return;
    const auto change_at = [&](int col, int row) {
        return window.contains(col, row) ? changes(col, row) : Change{};
    };
    for (const auto& [at, now] : changed) {
        const std::div_t offset = std::div(static_cast<int>(at), window.width);
        if (!counts_as_sculpted(window.col + offset.rem, window.row + offset.quot, tolerance, change_at))
            continue;
        ++result.sculpted;
        const double base = value(load<Bits>(samples, at)) + changes.values[at].rise;
        if (is_no_data(value(now), storage) || !known(base))
            store(samples, at, now);
        else
            store(samples, at, static_cast<Sample>(in_samples.sample(base, Rounding::nearest)));
    }
}

}  // namespace

Bytes encode_edits(const Samples& before, const Samples& after) {
    Bytes edits;
    with_bits(before.texel_size, [&](auto zero) { edits = encode<decltype(zero)>(before, after); });
    return edits;
}

Undone undo_edits(ByteView edits, const Samples& now, const Storage& storage) {
    Undone result{now};
    with_sample_type(storage.type, [&](auto zero) { undo<decltype(zero)>(edits, storage, result); });
    return result;
}

}  // namespace pathground
