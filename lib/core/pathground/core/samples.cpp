#include "pathground/core/samples.h"

#include <utility>

#include "pathground/core/fail.h"

namespace pathground {

namespace {

double no_data_sample(const Storage& storage) {
    if (!storage.no_data && is_whole(storage.type))
        fail("it has texels with no data, which {}-bit whole numbers cannot mark; use floats, or a GeoTIFF",
             8 * sample_size(storage.type));
    return storage.no_data.value_or(unknown);
}

std::vector<double> as_doubles(const Samples& samples, SampleType type) {
    std::vector<double> values(samples.window.size());
    with_sample_type(type, [&](auto zero) {
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = static_cast<double>(load<decltype(zero)>(samples.bytes.data(), i));
    });
    return values;
}

}  // namespace

uint64_t content_hash(const Samples& samples) {
    const uint64_t hash = hash_bytes(samples.bytes);
    return samples.mask.empty() ? hash : hash_of(samples.mask, hash);
}

uint64_t count_undeclared_voids(const Samples& samples, const Storage& storage) {
    return with_sample_type(storage.type, [&](auto zero) -> uint64_t {
        using Sample = decltype(zero);
        if constexpr (std::is_signed_v<Sample> && sizeof zero > 1) {
            const std::byte* from = samples.bytes.data();
            const size_t size = samples.window.size();
            uint32_t count = 0;
            for (size_t i = 0; i < size; ++i) count += load<Sample>(from, i) <= -9999 ? 1 : 0;
            if (std::exchange(count, 0) == 0) return 0;  // The usual case, by a loop that vectorises.
            for (const double sample : as_doubles(samples, storage.type))
                count += is_void_marker(sample) && !storage.is_declared_no_data(sample) ? 1 : 0;
            return count;
        }
        return 0;
    });
}

void paste(const Samples& from, Samples& to) {
    const Window part = overlap(from.window, to.window);
    for (int row = part.row; row < part.end_row() && !part.empty(); ++row)
        std::memcpy(to.at(part.col, row), from.at(part.col, row),
                    static_cast<size_t>(part.width) * from.texel_size);
}

void read_heights(const Samples& samples, const Window& window, const Storage& storage, Heights& heights) {
    const Window part = overlap(window, heights.window);
    const double scale = storage.scale, offset = storage.offset, no_data = storage.no_data.value_or(infinity),
                 reach = storage.no_data_reach();
    with_sample_type(storage.type, [&](auto zero) {
        for (int row = part.row; row < part.end_row() && !part.empty(); ++row) {
            const std::byte* from = samples.bytes.data() + window.index(part.col, row) * sizeof zero;
            double* to = &heights(part.col, row);
            for (size_t i = 0; i < static_cast<size_t>(part.width); ++i) {
                // The same test as is_no_data, in a form that vectorises.
                const auto sample = static_cast<double>(load<decltype(zero)>(from, i));
                const double height = sample * scale + offset;
                const double finite = std::abs(sample) <= 1e30 ? height : unknown;
                const double unmarked = sample != -9999 ? finite : unknown;
                const double solid = std::abs(sample + 32767.5) != 0.5 ? unmarked : unknown;
                to[i] = std::abs(sample - no_data) > reach ? solid : unknown;
            }
            for (int i = 0; i < part.width && !samples.mask.empty(); ++i)
                if (is_masked(samples, window.index(part.col + i, row))) to[i] = unknown;
        }
    });
}

void write_changes(const Heights& before, const Heights& after, const Window& window, const Storage& storage,
                   Samples& samples) {
    const Rounder rounder(storage);
    with_sample_type(storage.type, [&](auto zero) {
        for (int row = window.row; row < window.end_row(); ++row) {
            const double *old_row = &before(window.col, row), *new_row = &after(window.col, row);
            const size_t first = window.index(window.col, row);
            for (size_t i = 0; i < static_cast<size_t>(window.width); ++i)
                if (std::islessgreater(old_row[i], new_row[i]))
                    store(samples.bytes.data(), first + i,
                          static_cast<decltype(zero)>(rounder.sample(new_row[i], Rounding::nearest)));
        }
    });
}

Samples converted(const Samples& samples, const Storage& from, const Storage& to) {
    Samples result(samples.window, sample_size(to.type));
    result.mask = samples.mask;
    const Rounder rounder(to);
    const bool same_meaning = from.scale == to.scale && from.offset == to.offset;
    const double slack = is_whole(to.type) ? to.scale / 2 : 0;
    const double lowest = rounder.floor() - slack, highest = rounder.ceiling() + slack;
    const bool holds_markers =
        same_meaning && (to.type == SampleType::int16 || to.type == SampleType::int32 ||
                         to.type == SampleType::int64 || !is_whole(to.type));
    std::vector<double> values = as_doubles(samples, from.type);
    for (size_t i = 0; i < values.size(); ++i) {
        double& sample = values[i];
        const double height = from.height(sample);
        if (is_no_data(sample, from)) {
            if (!holds_markers || !is_void_marker(sample) || from.is_declared_no_data(sample))
                sample = no_data_sample(to);
        } else if ((height < lowest || height > highest) && !is_masked(samples, i)) {
            fail(ErrorCode::ground_out_of_range,
                 "it has a height of {:.2f} m, outside the {:.2f} to {:.2f} m that can be stored", height,
                 rounder.floor(), rounder.ceiling());
        } else if (!same_meaning || is_whole(to.type)) {
            sample = rounder.sample(height, Rounding::nearest);
        }
    }
    with_sample_type(to.type, [&](auto zero) {
        for (size_t i = 0; i < values.size(); ++i)
            store(result.bytes.data(), i, static_cast<decltype(zero)>(values[i]));
    });
    return result;
}

Samples without_mask(Samples samples, const Storage& storage) {
    with_sample_type(storage.type, [&](auto zero) {
        for (size_t i = 0; i < samples.mask.size(); ++i)
            if (is_masked(samples, i))
                store(samples.bytes.data(), i, static_cast<decltype(zero)>(no_data_sample(storage)));
    });
    samples.mask.clear();
    return samples;
}

bool converts_exactly(const Samples& samples, const Storage& from, const Storage& to) {
    try {
        return converted(converted(samples, from, to), to, from).bytes == samples.bytes;
    } catch (const Error&) {
        return false;
    }
}

Samples difference(const Heights& before, const Heights& after, const Window& window, double unit) {
    Samples result(window, sizeof(float));
    const double per_unit = 1 / unit;
    for (int row = window.row; row < window.end_row(); ++row) {
        const double *old_row = &before(window.col, row), *new_row = &after(window.col, row);
        std::byte* to = result.at(window.col, row);
        for (size_t i = 0; i < static_cast<size_t>(window.width); ++i) {
            const auto change = static_cast<float>((new_row[i] - old_row[i]) * per_unit);
            store(to, i, std::isnan(change) ? 0.0F : change);
        }
    }
    return result;
}

}  // namespace pathground
