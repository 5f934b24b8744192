#include "pathground/core/storage.h"

namespace pathground {

Rounder::Rounder(const Storage& storage)
    : storage_(storage),
      per_metre_(1 / storage.scale),
      noise_(height_noise / storage.scale),
      no_data_(storage.no_data.value_or(unknown)),
      no_data_reach_(storage.no_data_reach()),
      under_no_data_(no_data_) {
    under_no_data_ = below_no_data(no_data_);
    with_sample_type(storage.type, [&](auto zero) {
        using Limits = std::numeric_limits<decltype(zero)>;
        // Doubles count whole numbers exactly only this far, and no ground needs more of a float.
        constexpr double widest = 0x1p52;
        lowest_ = std::max(static_cast<double>(Limits::lowest()), -widest);
        highest_ = std::min(static_cast<double>(Limits::max()), widest);
    });
    while (storage.means_no_data(lowest_) && is_whole(storage.type)) ++lowest_;
    if (storage.no_data == highest_) --highest_;
}

double Rounder::step(double height) const {
    const double size = std::abs(sample(height, Rounding::nearest));
    return (size - below(size)) * storage_.scale;
}

double Rounder::below_no_data(double sample) const {
    while (storage_.means_no_data(sample) && std::abs(sample) < 0x1p52) sample = below(sample);
    return sample;
}

double Rounder::below(double sample) const {
    if (is_whole(storage_.type)) return sample - 1;
    // Readers match no-data loosely, so a height just under 0 must be clear of a no-data value of 0.
    if (sample == 0) return -1e-6F;
    if (storage_.type == SampleType::float64) return std::nextafter(sample, -infinity);
    return std::nextafter(static_cast<float>(sample), -std::numeric_limits<float>::infinity());
}

}  // namespace pathground
