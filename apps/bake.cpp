#include <thread>

#include <fmt/format.h>

#include "pathground/core/fail.h"
#include "pathground/system/files.h"
#include "project.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

namespace fs = std::filesystem;

struct BakeFlags {
    Path project = "pathground.json";
    bool check = false, watch = false, schema = false, overwrite = false;
    std::optional<Edits> edits;
    RunFlags run;
};

/// The project is in the working folder.
void load_project(const BakeFlags& given, ConformFlags& flags) {
    const Path name = given.project.filename();
    const std::string text = read_text(name);
    within(given.project.string(), [&] {
        const Json project = parse_json(text);
        require_no_repeated_keys(text);
        read_project(project, flags);
    });
    flags.request.project = name;
    flags.request.only_checks = given.check;
    flags.request.overwrite |= given.overwrite;
    flags.request.open.edits = given.edits.value_or(flags.request.open.edits);
    flags.run.quiet |= given.run.quiet;
}

ExitCode check_project(const ConformFlags& flags) {
    const BakeResult result = bake(request_of(flags));
    print_some(result.outdated.size(), [&](size_t i) {
        const Path& path = result.outdated[i];
        return fmt::format("{}: {}", fs::proximate(path).string(),
                           fs::exists(path) ? "would change" : "missing");
    });
    if (result.outdated.empty() && !flags.run.quiet) say(flags.request.output.string() + ": up to date");
    return result.outdated.empty() ? done : check_failed;
}

using Stamps = std::map<Path, std::pair<uintmax_t, fs::file_time_type>>;

/// Of some files, their sidecars, and the files in those that are folders. A missing one has a stamp too.
Stamps stamps_of(const std::vector<Path>& paths) {
    Stamps stamps;
    std::error_code missing;
    const auto add = [&](const Path& path) {
        stamps[path] = {fs::file_size(path, missing), fs::last_write_time(path, missing)};
    };
    for (const Path& path : paths) {
        if (fs::is_directory(path, missing)) {
            for (const auto& entry : fs::directory_iterator(path, missing)) add(entry.path());
            continue;
        }
        add(path);
        for (const char* extension : {".dbf", ".prj", ".hdr", ".bin", ".gpkg-wal"})
            add(Path(path).replace_extension(extension));
    }
    return stamps;
}

/// Waits until the files have changed, and then been left alone for a moment.
void await_save(const std::vector<Path>& paths, const Stamps& baked) {
    for (Stamps last = baked;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        const Stamps now = stamps_of(paths);
        if (now != baked && now == last) return;
        last = now;
    }
}

[[noreturn]] void watch_project(BakeFlags given) {
    for (;;) {
        std::vector<Path> inputs{given.project.filename()};
        Stamps stamps = stamps_of(inputs);
        try {
            ConformFlags flags;
            load_project(given, flags);
            for (const Path& roads : flags.roads.paths()) inputs.push_back(roads);
            inputs.insert(inputs.end(), {flags.request.input, flags.settings.config});
            stamps.merge(stamps_of(inputs));
            conclude(flags, bake(request_of(flags)));
            // A bake in place saves its own input.
            if (same_file(flags.request.input, flags.request.output))
                for (const auto& [path, stamp] : stamps_of({flags.request.input})) stamps[path] = stamp;
            // These answered for the files as they were, and not for later saves.
            given.overwrite = false;
            given.edits.reset();
        } catch (const std::exception& problem) {
            say(fmt::format("pathground: {}", problem.what()));
        }
        if (!given.run.quiet) say("watching for a save; Ctrl-C stops");
        await_save(inputs, stamps);
    }
}

ExitCode run_bake(const BakeFlags& given) {
    if (given.schema) {
        std::fputs(project_schema().c_str(), stdout);
        return done;
    }
    if (!fs::is_regular_file(given.project))
        fail("{}: there is no such project; name one, or write one with conform --save-project",
             given.project.string());
    fs::current_path(fs::absolute(given.project).parent_path());
    if (given.watch) watch_project(given);
    ConformFlags flags;
    load_project(given, flags);
    return given.check ? check_project(flags) : conclude(flags, bake(request_of(flags)));
}

}  // namespace

Action define_bake(CLI::App& command) {
    const auto shared = std::make_shared<BakeFlags>();
    BakeFlags& flags = *shared;
    command.description("Run the bake that a project file describes");
    command.footer("Example: pathground bake level/pathground.json --check");
    add_path(command, "FILE", flags.project, "The project (pathground.json)");
    auto* check = add_switch(command, "--check",
                             "Write nothing, and exit with 1 if an output is missing or would change",
                             [&] { flags.check = true; });
    add_switch(command, "--watch", "Bake again whenever an input is saved", [&] {
        flags.watch = true;
    })->excludes(check);
    add_switch(command, "--schema", "Print the JSON schema of a project", [&] { flags.schema = true; });
    add_overwrite(command, flags.overwrite);
    add_edits(command, [&](Edits edits) { flags.edits = edits; });
    add_run_flags(command, flags.run);
    return [shared] { return run_bake(*shared); };
}

}  // namespace pathground::cli
