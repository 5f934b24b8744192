#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Finds, in plan, every station that must take another surface's height: an arm until its shoulder parts
/// from its parent's, a road beside a senior one, and a road on a platform. It also finds the overpasses.
void find_contacts(Layout& layout);

/// How far `p` lies outside the surface of a contact's parent.
double contact_gap(const Layout& layout, const Contact& contact, Vec2 p);

/// How much say a contact's parent has over the height at `p`, beside other parents: the nearer, the more.
double contact_weight(const Layout& layout, const Contact& contact, Vec2 p);

/// The height at `p` of a contact's parent, which must be finished.
double parent_height(const Layout& layout, const Contact& contact, Vec2 p);

/// Drops the contacts and overpasses of what has been left out, and marks the stations that platforms
/// swallow.
void prune_contacts(Layout& layout);

}  // namespace pathground
