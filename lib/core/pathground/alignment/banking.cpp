#include "pathground/alignment/banking.h"

namespace pathground {
namespace {

/// A curve of this many road widths in radius takes the full bank: 480 m for a highway, 280 m for a road.
constexpr double full_bank_radius = 40;

/// Half the distance over which a bank eases in.
double easing(const Station& station) { return std::clamp(5 * station.half_width, 10.0, 60.0); }

/// For each station, the change in `total` over its easing distance on either side, per metre. `total` is a
/// running sum along the alignment; it wraps round a loop, and stands still beyond an open end.
std::vector<double> mean_rate(const Alignment& alignment, const std::vector<double>& total) {
    const std::vector<Station>& stations = alignment.stations;
    const double whole = stations.back().along;
    const auto total_at = [&](double along, size_t& i) {
        const double laps = alignment.closed && whole > 0 ? std::floor(along / whole) : 0;
        along = std::clamp(along - laps * whole, 0.0, whole);
        while (i > 0 && stations[i].along > along) --i;
        while (i + 1 < alignment.last() && stations[i + 1].along <= along) ++i;
        const double span = stations[i + 1].along - stations[i].along;
        return laps * total.back() +
               mix(total[i], total[i + 1], span > 0 ? (along - stations[i].along) / span : 0);
    };
    std::vector<double> rates;
    size_t behind = 0, ahead = 0;
    for (const Station& station : stations) {
        const double reach = easing(station);
        rates.push_back((total_at(station.along + reach, ahead) - total_at(station.along - reach, behind)) /
                        (2 * reach));
    }
    return rates;
}

std::vector<double> tilts_for_curves(const Alignment& alignment) {
    const std::vector<Station>& stations = alignment.stations;
    std::vector<double> total{0};
    for (size_t i = 1; i < stations.size(); ++i)
        total.push_back(total.back() + turn(stations[i - 1].tangent, stations[i].tangent));
    std::vector<double> lean = mean_rate(alignment, total);
    // A turn to the left lowers the left edge.
    for (size_t i = 0; i < stations.size(); ++i)
        lean[i] = -stations[i].tier().max_bank *
                  std::clamp(lean[i] * full_bank_radius * 2 * stations[i].half_width, -1.0, 1.0);
    for (size_t i = 1; i < stations.size(); ++i)
        total[i] = total[i - 1] + (lean[i - 1] + lean[i]) / 2 * (stations[i].along - stations[i - 1].along);
    lean = mean_rate(alignment, total);
    for (size_t i = 0; i < stations.size(); ++i) {
        const double most = stations[i].tier().max_bank;
        lean[i] = std::tan(radians(std::clamp(lean[i], -most, most)));
    }
    return lean;
}

}  // namespace

void bank_curves(Alignment& alignment) {
    const auto may_bank = [](const Station& station) {
        return !known(station.tilt) && station.tier().max_bank > 0;
    };
    const bool banks =
        !alignment.authored && std::any_of(alignment.stations.begin(), alignment.stations.end(), may_bank);
    const std::vector<double> tilts =
        banks ? tilts_for_curves(alignment) : std::vector<double>(alignment.stations.size());
    for (size_t i = 0; i < tilts.size(); ++i)
        if (!known(alignment.stations[i].tilt)) alignment.stations[i].tilt = tilts[i];
}

}  // namespace pathground
