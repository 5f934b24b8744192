#include "support/python.h"

#include <array>
#include <stdexcept>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pathground::test {

bool Python::is_available() { return !std::string(PATHGROUND_PYTHON).empty(); }

Python::Python(const std::string& script) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::runtime_error("there is no way to talk to Python");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO})
        posix_spawn_file_actions_adddup2(&actions, ends[1], standard);
    std::string program = PATHGROUND_PYTHON, path = PATHGROUND_SOURCE_DIR "/tests/python/" + script;
    std::string packages = "PYTHONPATH=" PATHGROUND_BUILD_DIR "/python";
    const std::array<char*, 3> arguments{program.data(), path.data()};
    const std::array<char*, 2> environment{packages.data()};
    const int failure =
        posix_spawn(&process_, program.c_str(), &actions, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) throw std::runtime_error("Python does not start");
    stream_ = fdopen(ends[0], "r");
}

Python::~Python() {
    std::fclose(stream_);
    waitpid(process_, nullptr, 0);
}

std::string Python::ask(const std::string& line) {
    const std::string sent = line + '\n';
    std::array<char, 256> answer{};
    if (send(fileno(stream_), sent.data(), sent.size(), MSG_NOSIGNAL) < 0 ||
        std::fgets(answer.data(), answer.size(), stream_) == nullptr)
        throw std::runtime_error("Python has stopped");
    const std::string text = answer.data();
    return text.substr(0, text.size() - 1);
}

}  // namespace pathground::test
