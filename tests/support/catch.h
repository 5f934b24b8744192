#pragma once

// Debian has Catch2 2, and conda-forge has 3.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <optional>
#include <string>

#include "pathground/core/error.h"

namespace pathground::test {

inline auto near(double value, double margin) { return Catch::Matchers::WithinAbs(value, margin); }

/// The code of the Error that `work` throws, if it does.
template <class Work>
std::optional<ErrorCode> refusal_of(Work&& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.code;
    }
    return std::nullopt;
}

inline auto mentions(const std::string& text) {
#if CATCH_VERSION_MAJOR >= 3
    return Catch::Matchers::ContainsSubstring(text);
#else
    return Catch::Matchers::Contains(text);
#endif
}

}  // namespace pathground::test
