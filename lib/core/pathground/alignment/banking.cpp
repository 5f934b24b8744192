#include "pathground/alignment/banking.h"

#include "pathground/alignment/locate.h"

namespace pathground {
namespace {

/// The bank that carries three quarters of the design speed round a curve with no friction is the square of
/// that speed in km/h, over this many times the radius in metres.
constexpr double speed_per_bank = 225;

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

/// For each station, 0 in a junction, rising to 1 well clear of any.
std::vector<double> clear_of_junctions(const Alignment& alignment) {
    std::vector<double> shares(alignment.stations.size(), 1);
    for (const Visit& visit : alignment.visits) {
        const Station& junction = alignment.stations[visit.station];
        const double level = easing(junction) / 2 + junction.half_width, run = 2 * easing(junction);
        const StationRange near = widened(alignment, {visit.station, visit.station}, level + run);
        for (size_t i = near.first; i <= near.last; ++i)
            shares[i] =
                std::min(shares[i],
                         smoothstep((std::abs(alignment.stations[i].along - junction.along) - level) / run));
    }
    if (alignment.closed) shares.front() = shares.back() = std::min(shares.front(), shares.back());
    return shares;
}

std::vector<double> banks_for_curves(const Alignment& alignment) {
    const std::vector<Station>& stations = alignment.stations;
    const auto limited = [&](size_t i, double bank) {
        const double most = std::tan(radians(stations[i].tier().max_bank));
        return std::clamp(bank, -most, most);
    };
    std::vector<double> total{0};
    for (size_t i = 1; i < stations.size(); ++i)
        total.push_back(total.back() + turn(stations[i - 1].tangent, stations[i].tangent));
    std::vector<double> banks = mean_rate(alignment, total);
    // A turn to the left lowers the left edge.
    for (size_t i = 0; i < stations.size(); ++i)
        banks[i] =
            limited(i, -banks[i] * stations[i].tier().speed * stations[i].tier().speed / speed_per_bank);
    for (size_t i = 1; i < stations.size(); ++i)
        total[i] = total[i - 1] + (banks[i - 1] + banks[i]) / 2 * (stations[i].along - stations[i - 1].along);
    banks = mean_rate(alignment, total);
    const std::vector<double> clear = clear_of_junctions(alignment);
    for (size_t i = 0; i < stations.size(); ++i) banks[i] = limited(i, banks[i]) * clear[i];
    return banks;
}

}  // namespace

Alignment banked(Alignment alignment) {
    const auto may_bank = [](const Station& station) {
        return !known(station.bank) && station.tier().max_bank > 0;
    };
    const bool leans = alignment.rank != fixed_rank &&
                       std::any_of(alignment.stations.begin(), alignment.stations.end(), may_bank);
    const std::vector<double> banks =
        leans ? banks_for_curves(alignment) : std::vector<double>(alignment.stations.size());
    for (size_t i = 0; i < banks.size(); ++i)
        if (!known(alignment.stations[i].bank)) alignment.stations[i].bank = banks[i];
    return alignment;
}

}  // namespace pathground
