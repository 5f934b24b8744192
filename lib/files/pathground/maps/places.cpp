#include "pathground/maps/places.h"

namespace pathground {

std::map<BlockId, std::vector<uint32_t>> bin_places(const World& world, std::span<const Vec2> places,
                                                    bool clamp) {
    const Grid& grid = world.frame.grid;
    const Box area = Grid{grid.cols, grid.rows}.box().grown(0.5);
    std::map<BlockId, std::vector<uint32_t>> bins;
    // Texels known to belong in the last bin. Tiles may overlap, so in a folder there are none.
    Window inner;
    std::vector<uint32_t>* bin = nullptr;
    for (uint32_t i = 0; i < places.size(); ++i) {
        const Vec2 texel = grid.texel(places[i]);
        if (!clamp && !area.contains(texel)) continue;
        const int col = std::clamp(floor_int(texel.x), 0, grid.cols - 1),
                  row = std::clamp(floor_int(texel.y), 0, grid.rows - 1);
        if (bin == nullptr || !inner.contains(col, row)) {
            const auto id = world.block_at(col, row);
            if (!id) continue;
            bin = &bins[*id];
            inner = world.is_folder ? Window{} : world.window_of(*id);
        }
        bin->push_back(i);
    }
    return bins;
}

double TexelReader::operator()(int col, int row) {
    if (!window_.contains(col, row)) {
        const auto id = world_.block_at(col, row);
        if (!id) return unknown;
        window_ = world_.window_of(*id);
        block_ = world_.block(*id);
    }
    const double sample = sample_at((*block_)[layer_], world_.storage.type, window_.index(col, row));
    return is_no_data(sample, world_.storage) ? unknown : world_.storage.height(sample);
}

}  // namespace pathground
