// commands IN ROADS OUT: bakes, checks and restores a map through the installed headers alone.
#include <cstdio>

#include <pathground/bake/bake.h>

int main(int argc, char** argv) try {
    if (argc != 4) return 2;
    pathground::BakeRequest request{argv[1], argv[3], {argv[2]}};
    request.settings.bed = 0.1;
    const uint64_t changed = pathground::bake(request).measures.changed_texels;
    const bool holds = pathground::verify({request.output}).least_clearance > 0.0999;
    return holds && changed > 0 && pathground::restore({request.output}).texels == changed ? 0 : 1;
} catch (const std::exception& problem) {
    std::puts(problem.what());
    return 1;
}
