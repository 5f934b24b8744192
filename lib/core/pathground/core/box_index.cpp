#include "pathground/core/box_index.h"

#include <bit>
#include <numeric>

namespace pathground {

BoxIndex::BoxIndex(std::vector<Box> boxes, double cell) : boxes_(std::move(boxes)), per_cell_(1 / cell) {
    constexpr double most_cells = 1024;
    std::vector<Entry> unsorted;
    unsorted.reserve(2 * boxes_.size());
    for (uint32_t id = 0; id < boxes_.size(); ++id) {
        const Cells cells = cells_of(boxes_[id]);
        if (cells.count() > most_cells) {
            huge_.push_back(id);
            continue;
        }
        for (int y = cells.y0; y <= cells.y1; ++y)
            for (int x = cells.x0; x <= cells.x1; ++x)
                unsorted.push_back({x, y, id, x == cells.x0, y == cells.y0});
    }
    starts_.assign(std::bit_ceil(unsorted.size()) + 1, 0);
    for (const Entry& entry : unsorted) ++starts_[bucket(entry.x, entry.y)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(unsorted.size());
    for (const Entry& entry : unsorted) entries_[--starts_[bucket(entry.x, entry.y)]] = entry;
}

std::vector<uint32_t> BoxIndex::find(const Box& area) const {
    std::vector<uint32_t> found;
    each(area, [&](uint32_t id) { found.push_back(id); });
    std::sort(found.begin(), found.end());
    return found;
}

}  // namespace pathground
