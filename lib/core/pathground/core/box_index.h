#pragma once

#include <vector>

#include "pathground/core/geometry.h"

namespace pathground {

/// Finds the boxes that overlap a box. Building it takes linear time, wherever the boxes lie.
class BoxIndex {
public:
    BoxIndex() = default;
    /// `cell` is the side of a bucket: best a little over the size of a usual box or query.
    BoxIndex(std::vector<Box> boxes, double cell);

    const Box& operator[](size_t id) const { return boxes_[id]; }

    /// Calls `visit(id)` once for each box that overlaps `area`, in no useful order.
    template <class Visit>
    void each(const Box& area, Visit&& visit) const {
        const Cells cells = cells_of(area);
        if (cells.count() > static_cast<double>(boxes_.size())) {
            for (uint32_t id = 0; id < boxes_.size(); ++id)
                if (boxes_[id].overlaps(area)) visit(id);
            return;
        }
        for (const uint32_t id : huge_)
            if (boxes_[id].overlaps(area)) visit(id);
        for (int y = cells.y0; y <= cells.y1; ++y)
            for (int x = cells.x0; x <= cells.x1; ++x) {
                const size_t slot = bucket(x, y);
                for (uint32_t i = starts_[slot]; i < starts_[slot + 1]; ++i) {
                    // A box lies in several cells; it is reported from the first that the area shares.
                    const Entry& entry = entries_[i];
                    if (entry.x == x && entry.y == y && (entry.first_x || x == cells.x0) &&
                        (entry.first_y || y == cells.y0) && boxes_[entry.id].overlaps(area))
                        visit(entry.id);
                }
            }
    }

    /// The same boxes, in rising order.
    std::vector<uint32_t> find(const Box& area) const;

private:
    struct Cells {
        int x0, y0, x1, y1;
        double count() const { return x1 < x0 ? 0 : (1.0 + x1 - x0) * (1.0 + y1 - y0); }
    };
    struct Entry {
        int x, y;
        uint32_t id;
        bool first_x, first_y;
    };

    Cells cells_of(const Box& box) const {
        return {floor_int(box.low.x * per_cell_), floor_int(box.low.y * per_cell_),
                floor_int(box.high.x * per_cell_), floor_int(box.high.y * per_cell_)};
    }
    size_t bucket(int x, int y) const {
        return (static_cast<size_t>(x) + static_cast<size_t>(y) * 0x9E3779B1U) & (starts_.size() - 2);
    }

    std::vector<Box> boxes_;
    double per_cell_ = 1;
    std::vector<uint32_t> starts_{0, 0};
    std::vector<Entry> entries_;
    std::vector<uint32_t> huge_;  // Boxes that would fill too many cells; every query tests them.
};

}  // namespace pathground
