#include "pathground/export/palette.h"

namespace pathground {
namespace {

/// Meadow, pasture, scrub, earth, rock and scree, each over an equal share of the range.
std::vector<PaletteStop> natural_palette(double lowest, double highest) {
    const std::array<Color, 6> colors{
        {{72, 112, 62}, {104, 134, 72}, {146, 152, 92}, {164, 146, 108}, {150, 140, 130}, {208, 206, 200}}};
    std::vector<PaletteStop> stops;
    for (size_t i = 0; i < colors.size(); ++i)
        stops.push_back({mix(lowest, highest, static_cast<double>(i) / colors.size()), colors[i]});
    return stops;
}

}  // namespace

Palette::Palette(const Settings& settings, double lowest, double highest) {
    // On a map that is nearly level, a full spread would paint every ripple.
    constexpr double least_range = 12;
    const bool is_default = settings.palette.empty();
    const auto stops =
        is_default ? natural_palette(lowest, std::max(highest, lowest + least_range)) : settings.palette;
    double closest = stops.size() > 1 ? infinity : 0;
    for (size_t i = 1; i < stops.size(); ++i)
        closest = std::min(closest, stops[i].height - stops[i - 1].height);
    const double band = std::max(settings.palette_band.value_or(is_default ? closest : closest / 4), 1e-6);

    std::vector<double> heights{stops[0].height - band};
    for (size_t i = 1; i < stops.size(); ++i)
        heights.insert(heights.end(), {stops[i].height - band / 2, stops[i].height + band / 2});
    std::sort(heights.begin(), heights.end());
    for (const double height : heights) {
        Vec3 color = channels(stops[0].color);
        for (size_t i = 1; i < stops.size(); ++i)
            color = color + (channels(stops[i].color) - channels(stops[i - 1].color)) *
                                std::clamp((height - stops[i].height) / band + 0.5, 0.0, 1.0);
        if (!corners_.empty() && height > corners_.back().height)
            corners_.back().slope = (color - corners_.back().color) * (1 / (height - corners_.back().height));
        corners_.push_back({height, color, {}});
    }
}

Color material_color(const Settings& settings, const std::string& material) {
    const auto found = settings.materials.find(material);
    return found != settings.materials.end() ? found->second : Color{128, 128, 128};
}

}  // namespace pathground
