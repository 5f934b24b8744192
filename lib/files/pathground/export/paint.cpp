#include "pathground/export/paint.h"

#include <set>

#include "pathground/roads/tier.h"

namespace pathground {

std::vector<std::string> materials_of(const Settings& settings, const Network& network) {
    std::set<std::string> others;
    // A default tier's own material has a mask only when it is used.
    for (const auto& [name, tier] : settings.tiers)
        if (tier.material != usual_tier(name).material) others.insert(tier.material);
    const auto add = [&](const Tier& tier) {
        others.insert(tier.material);
        for (const Verge* verge : {&tier.verge, &verge_of(tier, true), &verge_of(tier, false)})
            for (const Strip& strip : *verge)
                if (!strip.material.empty()) others.insert(strip.material);
    };
    for (const Road& road : network.roads) add(road.tier);
    for (const Junction& junction : network.junctions) add(junction.tier);
    for (const Area& area : network.areas) add(area.tier);
    std::vector<std::string> materials{"asphalt", "dirt"};
    for (const std::string& material : materials) others.erase(material);
    materials.insert(materials.end(), others.begin(), others.end());
    return materials;
}

std::vector<std::string> mask_names(std::vector<std::string> materials) {
    materials.insert(materials.end(), {"shoulder", "cut", "fill"});
    return materials;
}

std::vector<Tile<uint8_t>> paint_masks(const Window& window, std::vector<Tile<uint8_t>> cover,
                                       const Heights& base, const Heights& baked) {
    // Ground that moved this many metres is bare earth, and less fades out.
    constexpr double bare = 0.4;
    Tile<uint8_t> free(window, 255), cut(window), fill(window);
    for (Tile<uint8_t>& shares : cover) {
        if (shares.values.empty()) shares = Tile<uint8_t>(window);
        std::transform(free.values.begin(), free.values.end(), shares.values.begin(), free.values.begin(),
                       std::minus<uint8_t>());
    }
    for (int row = window.row; row < window.end_row() && !base.values.empty(); ++row)
        for (int col = window.col; col < window.end_col(); ++col)
            if (const double change = baked(col, row) - base(col, row); std::islessgreater(change, 0))
                (change < 0 ? cut : fill)(col, row) =
                    static_cast<uint8_t>(free(col, row) * smoothstep(std::abs(change) / bare));
    cover.push_back(std::move(cut));
    cover.push_back(std::move(fill));
    return cover;
}

Samples paint_colors(const Window& window, const Heights& heights, const Palette& palette,
                     const std::vector<Tile<uint8_t>>& cover, const std::vector<Color>& material_colors) {
    Samples picture(window, 3);
    std::vector<std::pair<const uint8_t*, Vec3>> roads;
    for (size_t k = 0; k < material_colors.size(); ++k)
        if (!cover[k].values.empty())
            roads.emplace_back(cover[k].values.data(), channels(material_colors[k]));
    std::byte* to = picture.bytes.data();
    for (int row = window.row; row < window.end_row(); ++row) {
        const double* line = &heights(window.col, row);
        for (size_t i = window.index(window.col, row), end = i + static_cast<size_t>(window.width); i < end;
             ++i, ++line) {
            const Vec3 ground = known(*line) ? palette.at(*line) : Vec3{};
            Vec3 color = ground + Vec3{0.5, 0.5, 0.5};
            for (const auto& [shares, road] : roads)
                if (shares[i] > 0) color = color + (road - ground) * (shares[i] / 255.0);
            store(to, i,
                  Color{static_cast<uint8_t>(color.x), static_cast<uint8_t>(color.y),
                        static_cast<uint8_t>(color.z)});
        }
    }
    return picture;
}

Samples interleaved(std::span<const Tile<uint8_t>> bands) {
    Samples picture(bands[0].window, bands.size());
    const size_t count = bands.size();
    for (size_t band = 0; band < count; ++band) {
        std::byte* to = picture.bytes.data();
        size_t at = band;
        for (const uint8_t value : bands[band].values) {
            to[at] = std::byte{value};
            at += count;
        }
    }
    return picture;
}

}  // namespace pathground
