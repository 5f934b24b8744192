#include <fmt/format.h>

#include "flags.h"
#include "pathground/bake/report.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct VerifyFlags {
    VerifyRequest request;
    Path report;
    RunFlags run;
    bool overwrite = false;
};

ExitCode run_verify(VerifyFlags& flags) {
    flags.request.progress = progress_bar(flags.run.quiet);
    constexpr int usual_levels = 4;
    if (!flags.report.empty()) flags.request.levels_measured = usual_levels;
    const Verification found = verify(flags.request);
    if (!flags.report.empty()) write_report(flags.report, report_text(found), found.inputs, flags.overwrite);

    const auto place = [&](const Verification::Finding& finding) {
        return fmt::format("road {} at {}", in_quotes(finding.road), describe_place(found.frame, finding.at));
    };
    if (std::isfinite(found.least_clearance))
        print(fmt::format("clearance {:.4f} m, for a bed of {:g} m: {}", found.least_clearance, found.bed,
                          found.failures.empty() ? "ok" : "the promise is broken"));
    else
        print("no road lies over the ground: ok");
    print_some(found.failures.size(), [&](size_t i) {
        return fmt::format("failure: {}: clearance {:.4f} m{}", place(found.failures[i]),
                           found.failures[i].clearance,
                           found.failures[i].lod > 0 ? fmt::format(" at lod {}", found.failures[i].lod) : "");
    });
    print_some(found.exempt.size(), [&](size_t i) {
        return fmt::format("exempt: {}: {}", found.exempt[i].exemption, place(found.exempt[i]));
    });
    return found.failures.empty() ? done : check_failed;
}

}  // namespace

Action define_verify(CLI::App& command) {
    const auto flags = std::make_shared<VerifyFlags>();
    VerifyRequest& request = flags->request;
    command.description("Measure, on the file as written, that the ground stays under the roads");
    command.footer("Example: pathground verify out.tif --report verify.json");
    add_path(command, "BAKED", request.baked, "A baked map or folder")->required();
    add_path(command, "SURFACE", request.surface, "An OBJ to measure against (the bake's own surfaces)");
    add_text(command, "--bed", "M", "The clearance to require (the bake's)",
             [&](const std::string& text) { request.bed = parse_in_range(text, 0, limits::bed); });
    add_lod(command, request.lod, "Check all but trails up to this level (each road's own)");
    add_text(command, "--groups", "PATTERN", "The groups of the OBJ to use",
             [&](const std::string& text) { request.groups = text; });
    add_path(command, "--report", flags->report,
             "Every failure and exemption, and the share buried at each level, as JSON");
    add_overwrite(command, flags->overwrite);
    add_run_flags(command, flags->run);
    add_map_flags(command, request.open, false);
    return [flags] { return run_verify(*flags); };
}

}  // namespace pathground::cli
