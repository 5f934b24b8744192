// Writes the man page and the shell completions from the command definitions, so that they cannot drift.
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/os.h>
#include <fmt/ranges.h>

#include "command.h"
#include "pathground/core/version.h"

namespace pathground::cli {
namespace {

std::string replaced(std::string_view text, char unwanted, std::string_view wanted) {
    std::string result;
    for (const char c : text) result += c == unwanted ? wanted : std::string_view(&c, 1);
    return result;
}

std::string roff(std::string_view text) { return "\\&" + replaced(text, '-', "\\-"); }

std::vector<const CLI::App*> commands_of(const CLI::App& program) { return program.get_subcommands({}); }

std::string man_page(const CLI::App& program) {
    std::string page = fmt::format(
        ".TH PATHGROUND 1 \"\" \"pathground {}\"\n.SH NAME\npathground \\- bake roads into a heightmap\n.SH "
        "SYNOPSIS\n",
        version());
    for (const CLI::App* command : commands_of(program)) {
        page += fmt::format(".B pathground {}\n", command->get_name());
        for (const CLI::Option* option : command->get_options())
            if (option->get_positional())
                page += option->get_required() ? option->get_name() + " "
                                               : fmt::format("[{}] ", option->get_name());
        page += "[options]\n.br\n";
    }
    page += fmt::format(".SH DESCRIPTION\n{}\n.PP\n.nf\n{}\n.fi\n.SH COMMANDS\n", program.get_description(),
                        roff(program.get_footer()));
    for (const CLI::App* command : commands_of(program)) {
        page += fmt::format(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
        for (const CLI::Option* option : command->get_options())
            page += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(option->get_name()),
                                roff(option->get_type_name()), roff(option->get_description()));
        page += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command->get_footer()));
    }
    return page;
}

std::string bash_completion(const CLI::App& program) {
    std::vector<std::string> names;
    std::string flags_by_command, choices_by_flag;
    for (const CLI::App* command : commands_of(program)) {
        names.push_back(command->get_name());
        std::vector<std::string> flags;
        for (const CLI::Option* option : command->get_options()) {
            if (option->nonpositional()) flags.push_back(option->get_name());
            if (names.size() == 1 && option->get_type_name().find('|') != std::string::npos)
                choices_by_flag += fmt::format("        {}) words='{}' ;;\n", option->get_name(),
                                               replaced(option->get_type_name(), '|', " "));
        }
        flags_by_command +=
            fmt::format("            {}) words='{}' ;;\n", command->get_name(), fmt::join(flags, " "));
    }
    return fmt::format(R"(_pathground() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} words=
    if ((COMP_CWORD == 1)); then
        words='{} --help --version'
    elif [[ $current == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _pathground pathground
)",
                       fmt::join(names, " "), flags_by_command, choices_by_flag);
}

std::string zsh_completion(const CLI::App& program) {
    const auto quoted = [](const std::string& text) {
        return replaced(replaced(text, '\'', "'\\''"), ':', "\\:");
    };
    std::string commands, cases;
    for (const CLI::App* command : commands_of(program)) {
        commands += fmt::format(" '{}:{}'", command->get_name(), quoted(command->get_description()));
        cases += fmt::format("    {}) _arguments '*:file:_files'", command->get_name());
        for (const CLI::Option* option : command->get_options()) {
            if (!option->nonpositional()) continue;
            const std::string type = option->get_type_name();
            const std::string action = type.find('|') != std::string::npos
                                           ? fmt::format("({})", replaced(type, '|', " "))
                                       : type == "FILE" || type == "DIR" ? "_files"
                                                                         : "";
            cases += fmt::format(" \\\n        '{}[{}]{}'", option->get_name(),
                                 quoted(option->get_description()), type.empty() ? "" : ":value:" + action);
        }
        cases += " ;;\n";
    }
    return fmt::format(
        "#compdef pathground\nlocal -a commands=({} )\nif ((CURRENT == 2)); then _describe command commands; "
        "return; fi\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
        commands, cases);
}

}  // namespace
}  // namespace pathground::cli

int main() try {
    using namespace pathground::cli;
    CLI::App program;
    Action unused;
    define_program(program, unused);
    fmt::output_file("pathground.1").print("{}", man_page(program));
    fmt::output_file("pathground.bash").print("{}", bash_completion(program));
    fmt::output_file("_pathground").print("{}", zsh_completion(program));
} catch (const std::exception& problem) {
    std::fputs(problem.what(), stderr);
    return 1;
}
