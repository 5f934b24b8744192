#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace pathground {

/// Everything the library refuses to do. The message names the input, the cause and the way out.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Error(fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `context` (a file, a road) in front of any Error that it throws.
template <class Work>
auto within(const std::string& context, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail("{}: {}", context, error.what());
    }
}

}  // namespace pathground
