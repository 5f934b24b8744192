#pragma once

#include "pathground/roads/settings.h"

namespace pathground {

/// Colours by height: each stop's from its height up, with a straight fade centred on each change.
class Palette {
public:
    /// `lowest` and `highest` are the map's range, which the default palette is spread over.
    Palette(const Settings& settings, double lowest, double highest);

    /// Unrounded red, green and blue, 0 to 255.
    Vec3 at(double height) const {
        size_t i = 0;
        while (i + 1 < corners_.size() && height >= corners_[i + 1].height) ++i;
        return corners_[i].color + corners_[i].slope * std::max(0.0, height - corners_[i].height);
    }

private:
    struct Corner {
        double height;
        Vec3 color, slope;
    };
    std::vector<Corner> corners_;
};

/// Grey, for a material that the settings give no colour.
Color material_color(const Settings& settings, const std::string& material);

inline Vec3 channels(Color color) { return {1.0 * color[0], 1.0 * color[1], 1.0 * color[2]}; }

}  // namespace pathground
