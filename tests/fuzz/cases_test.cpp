#include "fuzz/targets.h"
#include "support/catch.h"
#include "support/files.h"

namespace pathground::test {

TEST_CASE("the fuzzers' seeds and findings pass", "[fuzz]") {
    const std::map<std::string, void (*)(std::string_view)> targets{
        {"roads", fuzz::roads},       {"table", fuzz::table},   {"opendrive", fuzz::opendrive},
        {"overpass", fuzz::overpass}, {"gltf", fuzz::gltf},     {"config", fuzz::config},
        {"tags", fuzz::tags},         {"record", fuzz::record}, {"conformer", fuzz::conformer}};
    for (const auto& [name, target] : targets)
        for (const auto& entry :
             std::filesystem::directory_iterator(Path(PATHGROUND_SOURCE_DIR) / "tests/fuzz/cases" / name)) {
            CAPTURE(entry.path());
            CHECK_NOTHROW(target(read_file(entry.path())));
        }
}

}  // namespace pathground::test
