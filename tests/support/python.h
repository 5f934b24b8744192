#pragma once

#include <cstdio>
#include <string>

namespace pathground::test {

/// A Python process that runs a script of tests/python, and answers a line with a line.
class Python {
public:
    /// Whether this build's library can be loaded into Python.
    static bool is_available();

    explicit Python(const std::string& script);
    ~Python();
    Python(const Python&) = delete;
    Python& operator=(const Python&) = delete;

    std::string ask(const std::string& line);

private:
    std::FILE* stream_ = nullptr;
    int process_ = 0;
};

}  // namespace pathground::test
