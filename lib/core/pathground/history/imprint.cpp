#include "pathground/history/imprint.h"

#include "pathground/history/bytes.h"

namespace pathground {

// Each value is stored as its difference from the one before, with the sign folded into the lowest bit, and
// split into planes of bytes: the high planes are then nearly all zero.
namespace {

template <class Bits>
void write_planes(ByteView samples, ByteWriter& out) {
    constexpr unsigned top = 8 * sizeof(Bits) - 1;
    const size_t count = samples.size() / sizeof(Bits);
    std::vector<Bits> folded(count);
    Bits last = 0;
    for (size_t i = 0; i < count; ++i) {
        const auto value = load<Bits>(samples.data(), i);
        const auto step = static_cast<Bits>(value - last);
        last = value;
        folded[i] = static_cast<Bits>(static_cast<Bits>(step << 1U) ^ static_cast<Bits>(0 - (step >> top)));
    }
    Bytes plane(count);
    for (unsigned shift = 0; shift < top; shift += 8) {
        const Bits* from = folded.data();
        std::byte* to = plane.data();
        for (size_t i = 0; i < count; ++i) to[i] = static_cast<std::byte>(from[i] >> shift);
        out.list(pack(plane));
    }
}

template <class Bits>
Bytes read_planes(ByteReader& in, size_t count) {
    std::vector<Bits> folded(count);
    Bytes packed;
    for (unsigned shift = 0; shift < 8 * sizeof(Bits); shift += 8) {
        in.list(packed);
        const Bytes plane = unpack(packed, count);
        if (plane.size() != count) fail_damaged();
        for (size_t i = 0; i < count; ++i)
            folded[i] |= static_cast<Bits>(static_cast<Bits>(plane[i]) << shift);
    }
    Bytes samples(count * sizeof(Bits));
    Bits last = 0;
    for (size_t i = 0; i < count; ++i) {
        last = static_cast<Bits>(last + ((folded[i] >> 1U) ^ static_cast<Bits>(0 - (folded[i] & 1U))));
        store(samples.data(), i, last);
    }
    return samples;
}

template <class Bits>
std::vector<Imprint::Run> differing_runs(const Samples& before, const Samples& after) {
    const std::byte *old_bits = before.bytes.data(), *new_bits = after.bytes.data();
    const auto differs = [&](size_t i) { return load<Bits>(old_bits, i) != load<Bits>(new_bits, i); };
    std::vector<Imprint::Run> runs;
    for (size_t i = 0, size = before.window.size(); i < size;) {
        const size_t start = i;
        while (i < size && !differs(i)) ++i;
        const size_t first = i;
        while (i < size && differs(i)) ++i;
        if (i > first)
            runs.push_back({static_cast<uint32_t>(first - start), static_cast<uint32_t>(i - first)});
    }
    return runs;
}

Bytes gathered(const Samples& samples, const std::vector<Imprint::Run>& runs) {
    size_t texels = 0;
    for (const auto& [skip, length] : runs) texels += length;
    Bytes values;
    values.reserve(texels * samples.texel_size);
    const std::byte* from = samples.bytes.data();
    for (const auto& [skip, length] : runs) {
        from += skip * samples.texel_size;
        values.insert(values.end(), from, from + length * samples.texel_size);
        from += length * samples.texel_size;
    }
    return values;
}

}  // namespace

Imprint imprint_of(const Samples& before, const Samples& after) {
    Imprint imprint{.texel_size = before.texel_size};
    with_bits(before.texel_size,
              [&](auto zero) { imprint.runs = differing_runs<decltype(zero)>(before, after); });
    imprint.before = gathered(before, imprint.runs);
    imprint.after = gathered(after, imprint.runs);
    return imprint;
}

void overlay(const Imprint& imprint, ByteView values, const Window& block, Samples& samples) {
    const size_t size = imprint.texel_size;
    const std::byte* from = values.data();
    each_piece(imprint, block, [&](const Window& piece) {
        if (const Window part = overlap(piece, samples.window); !part.empty())
            std::memcpy(samples.at(part.col, part.row), from + piece.index(part.col, part.row) * size,
                        part.size() * size);
        from += piece.size() * size;
    });
}

Bytes pack_imprint(const Imprint& imprint) {
    if (imprint.runs.empty()) return {};
    ByteWriter runs, out;
    for (const auto& [skip, length] : imprint.runs) runs.values(skip, length);
    out.list(pack(runs.bytes));
    with_bits(imprint.texel_size, [&](auto zero) {
        write_planes<decltype(zero)>(imprint.before, out);
        write_planes<decltype(zero)>(imprint.after, out);
    });
    return std::move(out.bytes);
}

Imprint unpack_imprint(ByteView packed, size_t block_texels, size_t texel_size) {
    Imprint imprint{.texel_size = texel_size};
    if (packed.empty()) return imprint;
    ByteReader in{packed};
    Bytes runs;
    in.list(runs);
    runs = unpack(runs, block_texels * sizeof(Imprint::Run));
    size_t changed = 0, end = 0;
    for (ByteReader pairs{runs}; !pairs.bytes.empty();) {
        auto& [skip, length] = imprint.runs.emplace_back();
        pairs.values(skip, length);
        changed += length;
        end += size_t{skip} + length;
    }
    if (end > block_texels) fail_damaged();
    with_bits(texel_size, [&](auto zero) {
        imprint.before = read_planes<decltype(zero)>(in, changed);
        imprint.after = read_planes<decltype(zero)>(in, changed);
    });
    return imprint;
}

}  // namespace pathground
