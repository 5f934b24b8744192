#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "pathground/core/geometry.h"

namespace pathground {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// The numbers are part of the restore file's format.
enum class SampleType : uint8_t {
    uint8,
    int8,
    uint16,
    int16,
    uint32,
    int32,
    uint64,
    int64,
    float32,
    float64
};

/// Calls `work` with a zero of the C++ type that holds such samples.
template <class Work>
decltype(auto) with_sample_type(SampleType type, Work&& work) {
    switch (type) {
        // NOLINTNEXTLINE(bugprone-branch-clone): each branch passes another type
        case SampleType::uint8: return work(uint8_t{});
        case SampleType::int8: return work(int8_t{});
        case SampleType::uint16: return work(uint16_t{});
        case SampleType::int16: return work(int16_t{});
        case SampleType::uint32: return work(uint32_t{});
        case SampleType::int32: return work(int32_t{});
        case SampleType::uint64: return work(uint64_t{});
        case SampleType::int64: return work(int64_t{});
        case SampleType::float32: return work(float{});
        default: return work(double{});
    }
}

inline size_t sample_size(SampleType type) {
    return with_sample_type(type, [](auto zero) { return sizeof zero; });
}
inline bool is_whole(SampleType type) { return type < SampleType::float32; }

/// Elevation models mark their voids with these samples, and often do not declare it.
inline bool is_void_marker(double sample) { return sample == -9999 || sample == -32767 || sample == -32768; }

/// How a ground stores heights: metres = sample * scale + offset, with a positive scale.
struct Storage {
    SampleType type = SampleType::float32;
    double scale = 1, offset = 0;
    /// The sample that means no data. NaN, the infinities and the void markers always do.
    std::optional<double> no_data;
    /// Metres by which an engine may raise a height when it rounds it again on import.
    double engine_slack = 0;

    /// GDAL takes a float that is this near to `no_data` for it.
    double no_data_reach() const {
        const double epsilon = type == SampleType::float32   ? 0x1p-23
                               : type == SampleType::float64 ? 0x1p-52
                                                             : 0;
        return 4 * epsilon * std::abs(no_data.value_or(0));
    }
    bool is_declared_no_data(double sample) const {
        return no_data && std::abs(sample - *no_data) <= no_data_reach();
    }

    bool means_no_data(double sample) const { return is_declared_no_data(sample) || is_void_marker(sample); }
    double height(double sample) const { return sample * scale + offset; }
    friend bool operator==(const Storage&, const Storage&) = default;
};

/// Whether a sample stands for the same height in both.
inline bool means_the_same(const Storage& a, const Storage& b) {
    return a.type == b.type && a.scale == b.scale && a.offset == b.offset && a.no_data == b.no_data;
}

/// Whether a step between samples stands for another height, by more than a file's text for it can lose.
inline bool is_rescaled(const Storage& now, const Storage& then) {
    return std::abs(now.scale / then.scale - 1) > 1e-9;
}

enum class Rounding : uint8_t { nearest, down };

/// Rounds heights to those that a Storage can hold. The result is never the no-data sample.
class Rounder {
public:
    explicit Rounder(const Storage& storage);

    double floor() const { return storage_.height(lowest_); }
    double ceiling() const { return storage_.height(highest_); }
    /// The distance between storable heights, near `height`.
    double step(double height) const;

    double sample(double height, Rounding rounding) const {
        // Arithmetic leaves a height a hair under the sample that it came from; that is no reason to drop.
        const double wanted = (height - storage_.offset) * per_metre_;
        const double lifted = rounding == Rounding::down ? wanted + noise_ : wanted;
        const double bounded = std::clamp(lifted, lowest_, highest_);
        double result = std::clamp(wanted, lowest_, highest_);
        if (storage_.type == SampleType::float32) {
            result = static_cast<float>(result);
            if (rounding == Rounding::down && result > bounded) result = below(result);
        } else if (storage_.type != SampleType::float64) {
            result = std::floor(rounding == Rounding::down ? bounded : bounded + 0.5);
        }
        if (is_void_marker(result)) result = below_no_data(result);
        return std::abs(result - no_data_) <= no_data_reach_ ? under_no_data_ : result;
    }
    double height(double wanted, Rounding rounding) const {
        return storage_.height(sample(wanted, rounding));
    }

private:
    double below(double sample) const;
    double below_no_data(double sample) const;

    Storage storage_;
    double per_metre_, noise_, lowest_ = 0, highest_ = 0;
    double no_data_, no_data_reach_, under_no_data_;
};

/// Metres. Less than this is arithmetic noise, and neither a shortfall nor a change.
inline constexpr double height_noise = 1e-8;

}  // namespace pathground
