#include "terminal.h"

#include <chrono>
#include <map>

#include <fmt/format.h>

#include "pathground/core/text.h"
#include "pathground/system/posix.h"

namespace pathground::cli {
namespace {

bool bar_is_showing = false;

void clear_bar() {
    if (bar_is_showing) std::fputs("\r\033[K", stderr);
    bar_is_showing = false;
}

}  // namespace

void print(const std::string& line) { std::puts(printable(line).c_str()); }

void say(const std::string& line) {
    clear_bar();
    std::fflush(stdout);
    std::fputs((printable(line) + '\n').c_str(), stderr);
}

void print_some(size_t count, const std::function<std::string(size_t)>& line) {
    constexpr size_t screenful = 20;
    for (size_t i = 0; i < std::min(count, screenful); ++i) print(line(i));
    if (count > screenful)
        print(fmt::format("and {} more; --report lists them all", with_commas(count - screenful)));
}

Progress progress_bar(bool quiet) {
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    if (quiet || !stderr_is_terminal()) return {};
    return [due = Clock::now() + 100ms](const char* step, size_t done, size_t total) mutable {
        if (done == total) return clear_bar();
        if (Clock::now() < due) return;
        constexpr size_t width = 30;
        due = Clock::now() + 50ms;
        bar_is_showing = true;
        std::fputs(fmt::format("\r{} [{:<{}}] {:3}%", step, std::string(width * done / total, '#'), width,
                               100 * done / total)
                       .c_str(),
                   stderr);
    };
}

void say_warnings(std::span<const Warning> warnings, const Frame& frame) {
    std::map<std::string, std::vector<const Warning*>> by_code;
    for (const Warning& warning : warnings) by_code[warning.code].push_back(&warning);
    const size_t each = warnings.size() <= 12 ? warnings.size() : by_code.size() <= 4 ? 2 : 1;
    for (auto& [code, found] : by_code) {
        std::stable_sort(found.begin(), found.end(), [](auto* a, auto* b) { return a->excess > b->excess; });
        for (size_t i = 0; i < std::min(each, found.size()); ++i)
            say(fmt::format("warning: {}: road {} at {}: {}", code, in_quotes(found[i]->road),
                            describe_place(frame, found[i]->at), found[i]->message));
        if (found.size() > each)
            say(fmt::format("warning: {}: {} more, no worse; --report lists them all", code,
                            with_commas(found.size() - each)));
    }
}

void say_damaged(std::span<const std::string> sections) {
    for (const std::string& section : sections)
        say(fmt::format("  a section was damaged, and no height is lost: {}", section));
}

std::string with_commas(uint64_t number) {
    return number < 1000 ? std::to_string(number)
                         : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace pathground::cli
