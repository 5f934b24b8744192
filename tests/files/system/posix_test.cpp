#include "pathground/system/posix.h"

#include "support/catch.h"

namespace pathground::test {

TEST_CASE("a pattern matches a whole name, in any letter case", "[core]") {
    CHECK(matches_pattern("track*", "Track.001"));
    CHECK(matches_pattern("k?rb", "KERB"));
    CHECK_FALSE(matches_pattern("track", "track.001"));
}

}  // namespace pathground::test
