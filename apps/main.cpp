#include <iostream>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "command.h"
#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/system/transaction.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

/// What to try after a command line that does not parse: the nearest name, if a word was not known.
std::string advice(CLI::App& program) {
    CLI::App* command = program.get_subcommands().empty() ? &program : program.get_subcommands()[0];
    const std::vector<std::string> unknown_words = command->remaining();
    std::vector<std::string> names;
    for (const CLI::App* known : command->get_subcommands({})) names.push_back(known->get_name());
    for (const CLI::Option* option : command->get_options())
        if (option->nonpositional() && command != &program) names.push_back(option->get_name());
    std::string help = command == &program ? "see pathground --help"
                                           : fmt::format("see pathground {} --help", command->get_name());
    if (unknown_words.empty() || (command != &program && !unknown_words[0].starts_with("--"))) return help;
    const auto near = near_name(unknown_words[0], names);
    return near ? fmt::format("did you mean {}? Else {}", *near, help) : help;
}

ExitCode run(int argc, char** argv) {
    CLI::App program;
    Action action;
    define_program(program, action);
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& success) {
        program.exit(success);
        return done;
    } catch (const CLI::ParseError& problem) {
        fail("{}; {}", problem.what(), advice(program));
    }
    if (action) return action();
    std::cerr << program.help();
    return error;
}

}  // namespace
}  // namespace pathground::cli

int main(int argc, char** argv) {
    using namespace pathground;
    try {
        keep_freed_memory();
        handle_interrupts(Transaction::abandon_all);
        const cli::ExitCode code = cli::run(argc, argv);
        if (std::fflush(stdout) != 0) fail("cannot write to standard output");
        return code;
    } catch (const std::bad_alloc&) {
        cli::say(
            "pathground: there is not enough memory; try fewer --threads, or a smaller part of the world");
    } catch (const std::exception& problem) {
        cli::say(fmt::format("pathground: {}", problem.what()));
    }
    return cli::error;
}
