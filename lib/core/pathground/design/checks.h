#pragma once

#include "pathground/profile/survey.h"

namespace pathground {

/// Fails for an authored height that is far from the ground, or that the storage cannot hold.
void require_sound_heights(const Layout& layout, const Survey& survey, std::span<const Mesh* const> meshes,
                           const Site& site);

}  // namespace pathground
