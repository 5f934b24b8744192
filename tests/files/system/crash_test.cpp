#include <fmt/format.h>

#include "pathground/system/transaction.h"
#include "support/catch.h"
#include "support/files.h"

namespace pathground::test {
namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::string>;

void put_back(const Files& files) {
    for (const auto& entry : fs::directory_iterator(".")) fs::remove_all(entry.path());
    for (const auto& [name, contents] : files) {
        if (contents.empty()) fs::create_directory(name);
        if (!contents.empty()) write_file(name, contents);
    }
}

std::set<std::string> differences(const Files& a, const Files& b) {
    std::vector<std::pair<std::string, std::string>> files;
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(files));
    std::set<std::string> names;
    for (const auto& file : files) names.insert(file.first);
    return names;
}

}  // namespace

TEST_CASE("a command that is killed, interrupted or out of disk at any step leaves the old state or the new",
          "[crash]") {
    const auto [fault, map, command] = GENERATE(table<std::string, std::string, std::string>({
        {"kill", "in.tif", "conform in.tif moved.json in.tif --report report.json"},
        {"full", "in.tif", "conform in.tif moved.json in.tif --report report.json"},
        {"interrupt", "in.tif", "conform in.tif moved.json in.tif"},
        {"kill", "tiles", "conform tiles moved.json tiles"},
        {"full", "tiles", "conform tiles moved.json tiles"},
        {"kill", "in.tif", "restore in.tif"},
    }));
    const Scratch scratch;
    write_small_world(60, 50);
    write_file("moved.json", R"({"roads": [{"points": [[5, 40], [55, 10]]}]})");
    REQUIRE(shell("mkdir tiles && gdal_translate -srcwin 0 0 30 50 in.tif tiles/a.tif && gdal_translate "
                  "-srcwin 29 0 31 50 in.tif tiles/b.tif")
                .code == 0);
    const Path probe = map == "tiles" ? "tiles/b.tif" : map;
    const Heights original = read_raster(probe).samples;
    succeed(fmt::format("conform {0} roads.json {0}", map));
    const Files before = snapshot();
    succeed(command);
    const Files after = snapshot();

    std::array<int, 2> outcomes{};
    for (int at = 1;; ++at) {
        CAPTURE(fault, command, at);
        put_back(before);
        const Outcome outcome =
            shell(fmt::format("export ASAN_OPTIONS=verify_asan_link_order=0 FAULT={} FAULT_AT={}; "
                              "LD_PRELOAD='{}' exec env --default-signal=INT pathground {} --threads 1",
                              fault, at, PATHGROUND_FAULTS, command));
        if (outcome.err.find("the fault struck") == std::string::npos) break;
        // A command may finish ahead of an interrupt, or fail only to delete its spent journal.
        const bool finished = outcome.code == 0 && fault != "kill";
        if (!finished) REQUIRE(outcome.code == (fault == "kill" ? 137 : fault == "full" ? 2 : 130));
        // Only a kill, or a failure after the point of no return, may leave anything for the next command to
        // do.
        if (fault == "kill" || (fault == "full" && finished) ||
            outcome.err.find("the next command") != std::string::npos)
            recover(map);
        const Files found = snapshot();
        CAPTURE(differences(found, before), differences(found, after));
        REQUIRE((found == after || (found == before && !finished)));
        ++outcomes[found == after ? 1 : 0];
        if (found == before || command.starts_with("conform")) restore({map});
        REQUIRE(same(read_raster(probe).samples, original));
        REQUIRE(bake(request_for(map, "roads.json", map)).wrote_maps);
    }
    CHECK(outcomes[0] > 5);
    CHECK(outcomes[1] > 1);
}

TEST_CASE("bakes of one file at once do not interleave", "[crash]") {
    const Scratch scratch;
    write_small_world(600, 300);
    const Heights original = read_raster("in.tif").samples;
    REQUIRE(shell("parallel --will-cite -j 6 pathground conform in.tif roads.json in.tif --bed ::: 0.1 0.2 "
                  "0.3 0.4 0.5 0.6")
                .code == 0);
    succeed("verify in.tif");
    succeed("restore");
    CHECK(same(read_raster("in.tif").samples, original));
    CHECK(snapshot().size() == 2);
}

}  // namespace pathground::test
