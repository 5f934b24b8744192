// Times the library with no files. It prints one line of JSON, in seconds, for scripts/benchmark.py.
#include <chrono>

#include <fmt/format.h>

#include "pathground/core/parallel.h"
#include "pathground/ground/ground.h"
#include "pathground/ground/shapes.h"
#include "pathground/system/posix.h"
#include "worlds/world.h"

namespace pathground {
namespace {

double seconds_for(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double best_of(int runs, const std::function<void()>& work) {
    double best = infinity;
    for (int run = 0; run < runs; ++run) best = std::min(best, seconds_for(work));
    return best;
}

Ground ground_of(const worlds::Recipe& recipe) {
    Heights whole(recipe.grid().window());
    const Tiling bands{whole.window, recipe.size, 64};
    parallel_for(bands.count(), [&](size_t i) { paste(worlds::ground(recipe, bands[i]), whole); });
    std::vector<Heights> terrains;
    terrains.push_back(std::move(whole));
    return Ground(std::move(terrains), {recipe.grid().cell});
}

/// Designs a network, and one of ten times the area at the same density of roads and on the same kind of
/// land. They take turns, for about as long each, since a shared machine's speed drifts by a fifth within
/// seconds.
std::pair<double, double> time_designs(const worlds::Recipe& recipe, const Ground& ground) {
    const worlds::Recipe larger{recipe.seed, recipe.size, std::sqrt(10.0), 60, 1370};
    const Ground larger_ground = ground_of(larger);
    const Network network = worlds::roads(recipe), tenfold = worlds::roads(larger);
    double once = infinity, tenfold_once = infinity;
    for (int turn = 0; turn < 10; ++turn) {
        once = std::min(once, seconds_for([&] {
                                  for (int i = 0; i < 10; ++i) design(network, ground.site());
                              }) / 10);
        tenfold_once = std::min(tenfold_once, seconds_for([&] { design(tenfold, larger_ground.site()); }));
    }
    return {once, tenfold_once};
}

void run(uint64_t seed) {
    const worlds::Recipe recipe{seed, 4097, 1, 60, 137};
    Ground ground = ground_of(recipe);
    const auto [designing, designing_tenfold] = time_designs(recipe, ground);
    std::vector<Footprint> all = design(worlds::roads(recipe), ground.site()).footprints;
    double conforming = infinity;
    for (int run = 0; run < 3; ++run) {
        ground.restore();
        conforming = std::min(conforming, seconds_for([&] { ground.conform(all, all); }));
    }

    all.emplace_back();
    const int drags = 50;
    const double dragging = best_of(3, [&] {
        for (int step = 0; step < drags; ++step) {
            const Vec2 from{1900, 2000}, to = from + heading(0.3 + 0.01 * step) * 300;
            all.back() = edge_footprint("dragged", at_height(from, ground.base_height(from)),
                                        at_height(to, ground.base_height(to)), Tier{});
            ground.conform({&all.back(), 1}, all);
        }
    });
    fmt::print(R"({{"design": {}, "design_tenfold": {}, "conform": {}, "drag": {}}})", designing,
               designing_tenfold, conforming, dragging / drags);
}

}  // namespace
}  // namespace pathground

int main(int argc, char** argv) try {
    pathground::keep_freed_memory();
    pathground::run(argc > 1 ? std::stoull(argv[1]) : 1);
} catch (const std::exception& problem) {
    std::fputs(problem.what(), stderr);
    return 1;
}
