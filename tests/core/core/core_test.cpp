#include <atomic>
#include <thread>

#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "support/catch.h"

namespace pathground::test {

TEST_CASE("a loop runs to its end although the pipeline round it has failed", "[core]") {
    std::atomic<bool> is_inside = false, has_failed = false;
    std::atomic<size_t> done = 0, started = 0;
    const auto wait_for = [](const std::atomic<bool>& flag) {
        for (int i = 0; i < 200 && !flag; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    };
    const auto work = [&](size_t item) -> std::function<void()> {
        if (item == 0) {
            wait_for(is_inside);
            return [&] {
                has_failed = true;
                throw std::runtime_error("the disk is full");
            };
        }
        ++started;
        parallel_for(1000, [&](size_t i) {
            is_inside = true;
            wait_for(has_failed);
            if (i == 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
            ++done;
        });
        return [] {};
    };
    CHECK_THROWS_WITH(ordered_pipeline(2, work), mentions("disk"));
    CHECK(done == 1000 * started);
}

TEST_CASE("text is printable without its controls, direction marks and broken bytes", "[core]") {
    CHECK(printable("Straße 道 🚗") == "Straße 道 🚗");
    CHECK(printable("a\x1B[2J\n\x7F") == "a?[2J??");
    CHECK(printable("\xC2\x9B|\xE2\x80\xA8|\xC0\xAF|\xED\xA0\x80|\xE9") == "??|???|??|???|?");
}

}  // namespace pathground::test
