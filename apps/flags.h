#pragma once

#include <memory>

#include "command.h"
#include "pathground/options.h"

/// The flags that several commands share.
namespace pathground::cli {

/// Every flag takes its value as text through this, so that all of them are read by the same strict rules.
CLI::Option* add_text(CLI::App& command, const std::string& name, const std::string& type,
                      const std::string& help, const std::function<void(const std::string&)>& take);
CLI::Option* add_path(CLI::App& command, const std::string& name, Path& path, const std::string& help,
                      const std::string& type = "FILE");
CLI::Option* add_switch(CLI::App& command, const std::string& name, const std::string& help,
                        const std::function<void()>& take);

/// From `least` to `most` numbers, split by any of `separators`.
std::vector<double> parse_numbers(const std::string& text, const char* separators, size_t least, size_t most);
double parse_in_range(const std::string& text, double low, double high);

CLI::Option* add_overwrite(CLI::App& command, bool& overwrite);

struct RunFlags {
    bool quiet = false;
    std::shared_ptr<void> thread_limit;
};

/// --threads and --quiet.
void add_run_flags(CLI::App& command, RunFlags& flags);

CLI::Option* add_size(CLI::App& command, MapFlags& map, const std::string& help);
CLI::Option* add_cell(CLI::App& command, MapFlags& map, const std::string& help);
CLI::Option* add_center(CLI::App& command, MapFlags& map);
CLI::Option* add_crs(CLI::App& command, MapFlags& map, const std::string& help);
CLI::Option* add_engine(CLI::App& command, MapFlags& map, const std::string& help);
/// --height-unit and --encoding.
void add_model_flags(CLI::App& command, MapFlags& map);

/// --as-base and --as-sculpt.
void add_edits(CLI::App& command, const std::function<void(Edits)>& take);

/// How to read a heightmap, and --history. With `reads_base`, also --as-base and --as-sculpt.
void add_map_flags(CLI::App& command, OpenOptions& options, bool reads_base);

CLI::Option* add_lod(CLI::App& command, std::optional<int>& lod, const std::string& help);

/// --config, --bed and --lod.
struct SettingsFlags {
    Path config;
    std::optional<Settings> given;  ///< In a project, in place of a file.
    std::optional<double> bed;
    std::optional<int> lod;

    void add_to(CLI::App& command);
    Overrides overrides() const;
};

/// --roads, and how to read roads.
struct RoadFlags {
    Path first;
    std::vector<Path> more;
    std::vector<std::function<void(RoadOptions&)>> changes;

    void add_to(CLI::App& command);
    std::vector<Path> paths() const;
    void apply(RoadOptions& options) const;
};

}  // namespace pathground::cli
