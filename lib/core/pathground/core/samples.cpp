#include "pathground/core/samples.h"

#include "pathground/core/error.h"

namespace pathground {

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
                to[i] = std::abs(sample - no_data) > reach ? finite : unknown;
            }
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
    const Rounder rounder(to);
    const bool same_meaning = from.scale == to.scale && from.offset == to.offset;
    const double slack = is_whole(to.type) ? to.scale / 2 : 0;
    with_sample_type(to.type, [&](auto zero) {
        for (size_t i = 0; i < samples.window.size(); ++i) {
            double sample = sample_at(samples, from.type, i);
            if (is_no_data(sample, from)) {
                if (!to.no_data && is_whole(to.type))
                    fail(
                        "it has texels with no data, which the output's format cannot store; write a "
                        "GeoTIFF");
                sample = to.no_data.value_or(unknown);
            } else if (const double height = from.height(sample);
                       height < rounder.floor() - slack || height > rounder.ceiling() + slack) {
                fail(
                    "it has a height of {:.2f} m, outside the {:.2f} to {:.2f} m that the output can store; "
                    "widen --height-range, or --z-scale if you give that",
                    height, rounder.floor(), rounder.ceiling());
            } else if (!same_meaning || is_whole(to.type)) {
                sample = rounder.sample(height, Rounding::nearest);
            }
            store(result.bytes.data(), i, static_cast<decltype(zero)>(sample));
        }
    });
    return result;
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
