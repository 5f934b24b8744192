#pragma once

#include "pathground/roads/network.h"

namespace pathground {
/// `file: road "id"`, to open a message.
std::string describe(const Part& part, std::string_view kind = "road");

/// One part of a network, in brief: enough to say later whether and where the roads changed.
struct PartDigest {
    std::string id;
    uint64_t hash = 0;  ///< Of its shape and settings, and not its name.
    Vec2 at;
    Box reach;  ///< It changes no ground outside this. Not stored.
};

/// Sorted by hash.
std::vector<PartDigest> digest(const Network& network, Vec2 cell);

/// The most that a road's verge, shoulder and bank take, at any of its points.
double widest_earthworks(const Road& road);

/// How far from its edge a part of some width can change a texel.
double reach_of(const Part& part, double width, Vec2 cell);

/// An empty footprint with a part's name and settings.
Footprint styled_as(const Part& part, Role role, double width);

uint64_t content_hash(const Road& road);

std::vector<PartDigest> parts_reaching(std::span<const PartDigest> parts, const Box& area);

}  // namespace pathground
