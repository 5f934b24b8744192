#pragma once

#include <string>

#include <fmt/format.h>

#include "pathground/core/error.h"

namespace pathground {

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
    throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Error(ErrorCode::invalid_input, fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `context` (a file, a road) in front of any Error that it throws.
template <class Work>
auto within(const std::string& context, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (context.empty()) throw;
        fail(error.code, "{}: {}", context, error.what());
    }
}

}  // namespace pathground
