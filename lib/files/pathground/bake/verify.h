#pragma once

#include "pathground/core/parallel.h"
#include "pathground/verify/clearance.h"
#include "pathground/maps/terrain.h"

namespace pathground {

struct VerifyRequest {
    Path baked;
    Path surface;  ///< An OBJ. Empty: the surfaces of the bake.
    std::string groups;
    std::optional<double> bed;  ///< Else the bake's.
    OpenOptions open;
    Progress progress;
};

struct Verdict {
    struct Finding {
        std::string road;
        Clearance clearance;
        Exemption exemption = Exemption::none;
    };

    Frame frame;
    double bed = 0;
    Clearance least;                ///< Infinite if no road lies over the ground.
    std::vector<Finding> failures;  ///< The worst place of each road in each block, worst first.
    std::vector<Finding> exempt;    ///< One for each road and reason.
    std::vector<Path> inputs;       ///< Every file that was read.
};

/// Measures a map, or a folder of maps, as it is written.
Verdict verify(const VerifyRequest& request);

const char* name_of(Exemption exemption);

}  // namespace pathground
