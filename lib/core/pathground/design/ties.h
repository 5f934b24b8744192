#pragma once

#include "pathground/design/layout.h"

namespace pathground {

/// Finds, in plan, every station that must take another surface's height: an arm until its shoulder parts
/// from its host's, a road beside a senior one, and a road on a platform. It also finds the overpasses.
void find_ties(Layout& layout);

/// How far `p` lies outside the surface of a tie's host.
double tie_gap(const Layout& layout, const Tie& tie, Vec2 p);

/// How much say a tie's host has over the height at `p`, beside other hosts: the nearer, the more.
double tie_weight(const Layout& layout, const Tie& tie, Vec2 p);

/// The height at `p` of a tie's host, which must be finished.
double host_height(const Layout& layout, const Tie& tie, Vec2 p);

/// Drops the ties and overpasses of what has been left out, and marks the stations that platforms swallow.
void settle_ties(Layout& layout);

}  // namespace pathground
