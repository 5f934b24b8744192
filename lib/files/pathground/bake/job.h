#pragma once

#include "pathground/bake/plan.h"
#include "pathground/ground/baker.h"

namespace pathground {

/// A bake that is planned and designed, and has yet to be written.
struct Job {
    const BakeRequest& request;
    const MapStore& input;
    const Plan& plan;
    const TiledGround& ground;
    const Baker& baker;
    const Network& network;
    const Design& design;
    const Scene& scene;
};

}  // namespace pathground
