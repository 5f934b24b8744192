#pragma once

#include <numeric>
#include <vector>

namespace pathground {

/// Union-find. A group is named by its lowest member, so the order of joins does not matter.
class Groups {
public:
    explicit Groups(size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), size_t{0}); }

    size_t of(size_t member) {
        while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
        return member;
    }
    void join(size_t a, size_t b) {
        const size_t first = of(a), second = of(b);
        parent_[std::max(first, second)] = std::min(first, second);
    }

private:
    std::vector<size_t> parent_;
};

}  // namespace pathground
