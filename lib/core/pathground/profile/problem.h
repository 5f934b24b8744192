#pragma once

#include "pathground/profile/curve.h"
#include "pathground/profile/leeway.h"
#include "pathground/profile/profile.h"

namespace pathground {

/// An alignment whose heights are being solved, and the curves that stand for them.
struct Member {
    size_t alignment = 0;
    /// A driven road of a later rank, which meets this one. It is here only so that it is left a way that can
    /// be driven: it has no grade or depth to keep, and its heights are thrown away.
    bool is_guest = false;
    /// Those in which it is the junior, and the overpasses in which the junior is of a later rank.
    std::vector<const Overlap*> overlaps;
    std::vector<const Landing*> landings;
    Curve height;
    /// Near its welds a road may tilt, beyond its bank. These give the rise over `twist_base` metres across.
    std::vector<Curve> twists;
};

/// This keeps a twist's unknowns in metres, and about as large as a height's.
inline constexpr double twist_base = 8;

/// What is known before a rank is solved.
struct Givens {
    const Layout& layout;
    const Survey& survey;
    const Site& site;
    const std::vector<Leeway>& leeways;
    const std::vector<Profile>& finished;  ///< Empty for this rank and later ones.
};

/// Alignments of one rank that bear on one another.
struct Problem {
    std::vector<Member> members;  ///< In the order of their alignments.
    Values start;                 ///< Each unknown, for roads that follow their guides.

    /// Null unless the alignment is a member.
    const Member* member_for(size_t alignment) const;
};

/// For the alignments of one rank and turn.
std::vector<Problem> problems_of(const Givens& givens, std::pair<int, int> order);

/// The rise that a member's twist gives, `across` metres to the left. It has no weights where there is none.
Sum twist_at(const Member& member, double along, double across);

}  // namespace pathground
