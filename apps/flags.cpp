#include "flags.h"

#include <fmt/ranges.h>
#include <tbb/global_control.h>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/roads/config.h"
#include "pathground/system/files.h"

namespace pathground::cli {
namespace {

template <class T>
CLI::Option* add_choice(CLI::App& command, const std::string& name,
                        const std::vector<std::pair<std::string, T>>& choices, std::optional<T>& value,
                        const std::string& help) {
    std::vector<std::string> names;
    for (const auto& choice : choices) names.push_back(choice.first);
    return add_text(command, name, fmt::format("{}", fmt::join(names, "|")), help,
                    [=, &value](const std::string& text) {
                        const auto found = std::find(names.begin(), names.end(), folded(text));
                        if (found == names.end())
                            fail("there is no {}; {}", in_quotes(text), suggestion(folded(text), names));
                        value = choices[static_cast<size_t>(found - names.begin())].second;
                    });
}

/// Puts the options that `define` adds under a heading of the help.
void under_heading(CLI::App& command, const std::string& heading, const std::function<void()>& define) {
    const std::string usual = command.option_defaults()->get_group();
    command.option_defaults()->group(heading);
    define();
    command.option_defaults()->group(usual);
}

void add_layout_flags(CLI::App& command, MapFlags& map) {
    add_size(command, map, "Columns and rows of a RAW that is not square");
    add_cell(command, map, "Metres between samples (1)");
    add_center(command, map);
    add_crs(command, map, "The CRS of --origin, for a map that has none");
    add_text(command, "--origin", "X,Y[,Z]", "The place of the first sample (0,0)",
             [&](const std::string& text) { map.origin = parse_numbers(text, ",", 2, 3); });
    add_choice<bool>(command, "--byte-order", {{"little", false}, {"big", true}}, map.big_endian,
                     "Of a RAW (little)");
    add_switch(command, "--flip-y", "The first row has the largest y", [&] { map.flip_y = true; });
    add_switch(command, "--abutting", "Tiles named NAME_x0_y0 share no border texels",
               [&] { map.abutting = true; });
}

void add_height_flags(CLI::App& command, MapFlags& map) {
    add_text(command, "--height-range", "MIN:MAX|auto", "The heights of samples 0 and 65535",
             [&](const std::string& text) {
                 map.auto_range = folded(text) == "auto";
                 if (map.auto_range) return;
                 const auto range = parse_numbers(text, ":", 2, 2);
                 if (range[0] >= range[1]) fail("MIN must be below MAX");
                 map.height_range = {range[0], range[1]};
             });
    add_model_flags(command, map);
    add_engine(command, map, "Read samples as this engine does");
    add_text(command, "--z-scale", "N", "Unreal's landscape Z scale (100)",
             [&](const std::string& text) { map.z_scale = parse_in_range(text, 1e-3, 1e6); });
    add_choice<Axes>(command, "--axes",
                     {{"unity", Axes::unity}, {"godot", Axes::godot}, {"unreal", Axes::unreal}}, map.axes,
                     "Plain JSON, OBJ and --origin are in this engine's world");
}

}  // namespace

CLI::Option* add_text(CLI::App& command, const std::string& name, const std::string& type,
                      const std::string& help, const std::function<void(const std::string&)>& take) {
    const auto callback = [=](const CLI::results_t& values) {
        for (const std::string& value : values) within(name, [&] { take(value); });
        return true;
    };
    return command.add_option(name, callback, help)->type_name(type);
}

CLI::Option* add_path(CLI::App& command, const std::string& name, Path& path, const std::string& help,
                      const std::string& type) {
    return add_text(command, name, name.starts_with('-') ? type : "", help, [&path](const std::string& text) {
        if (text.empty()) fail("the path is empty; name a file");
        path = text;
    });
}

CLI::Option* add_switch(CLI::App& command, const std::string& name, const std::string& help,
                        const std::function<void()>& take) {
    return command.add_flag_callback(name, take, help);
}

std::vector<double> parse_numbers(const std::string& text, const char* separators, size_t least,
                                  size_t most) {
    std::vector<double> numbers;
    for (const std::string_view word : split(text, separators))
        numbers.push_back(parse_number(word).value_or(unknown));
    if (numbers.size() < least || numbers.size() > most ||
        !std::all_of(numbers.begin(), numbers.end(), known))
        fail("{} is not {}", in_quotes(text),
             most == 1 ? "a number" : fmt::format("the right count of numbers split by '{}'", separators[0]));
    return numbers;
}

double parse_in_range(const std::string& text, double low, double high) {
    const double number = parse_numbers(text, "", 1, 1)[0];
    if (number < low || number > high) fail("give a number from {:g} to {:g}", low, high);
    return number;
}

CLI::Option* add_overwrite(CLI::App& command, bool& overwrite) {
    return add_switch(command, "--overwrite",
                      "Replace files that pathground did not write, or could not make again",
                      [&] { overwrite = true; });
}

void add_run_flags(CLI::App& command, RunFlags& flags) {
    add_text(command, "--threads", "N", "Use at most this many threads (all)", [&](const std::string& text) {
        const auto threads = static_cast<size_t>(parse_in_range(text, 1, 4096));
        flags.thread_limit =
            std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
    });
    add_switch(command, "-q,--quiet", "Print no summary, progress or warnings", [&] { flags.quiet = true; });
}

CLI::Option* add_size(CLI::App& command, MapFlags& map, const std::string& help) {
    return add_text(command, "--size", "WxH", help, [&](const std::string& text) {
        const auto sides = parse_numbers(text, "xX", 1, 2);
        for (const double side : sides)
            if (side != std::floor(side) || side < 2 || side > limits::map_side)
                fail("give whole numbers from 2 to the limit of {}", limits::map_side);
        map.size = {floor_int(sides.front()), floor_int(sides.back())};
    });
}

CLI::Option* add_cell(CLI::App& command, MapFlags& map, const std::string& help) {
    return add_text(command, "--cell", "M", help, [&](const std::string& text) {
        map.cell = parse_in_range(text, limits::smallest_cell, limits::largest_cell);
    });
}

CLI::Option* add_center(CLI::App& command, MapFlags& map) {
    return add_text(command, "--center", "LON,LAT", "Where on the Earth the map's middle lies",
                    [&](const std::string& text) {
                        const auto degrees = parse_numbers(text, ",", 2, 2);
                        if (std::abs(degrees[0]) > 360 || std::abs(degrees[1]) > 90)
                            fail("give the longitude first, and then a latitude from -90 to 90");
                        map.center = {std::remainder(degrees[0], 360), degrees[1]};
                    });
}

CLI::Option* add_crs(CLI::App& command, MapFlags& map, const std::string& help) {
    return add_text(command, "--crs", "CRS", help, [&](const std::string& text) { map.crs = text; });
}

CLI::Option* add_engine(CLI::App& command, MapFlags& map, const std::string& help) {
    std::vector<std::pair<std::string, Engine>> engines;
    for (const Engine engine : {Engine::unity, Engine::unreal, Engine::terrain3d})
        engines.emplace_back(name_of(engine), engine);
    return add_choice(command, "--engine", engines, map.engine, help);
}

void add_model_flags(CLI::App& command, MapFlags& map) {
    add_choice<double>(command, "--height-unit", {{"m", 1}, {"ft", 0.3048}, {"us-ft", 1200.0 / 3937}},
                       map.height_unit, "Overrides the file's");
    add_choice<Encoding>(command, "--encoding",
                         {{"mapbox", Encoding::mapbox}, {"terrarium", Encoding::terrarium}}, map.encoding,
                         "How a picture's colours stand for heights");
}

void add_edits(CLI::App& command, const std::function<void(Edits)>& take) {
    auto* as_base =
        add_switch(command, "--as-base", "Take the map as new ground", [=] { take(Edits::as_base); });
    add_switch(command, "--as-sculpt", "The edits since the bake were made on the baked map", [=] {
        take(Edits::as_sculpt);
    })->excludes(as_base);
}

void add_map_flags(CLI::App& command, OpenOptions& options, bool reads_base) {
    under_heading(command, "History", [&] {
        add_path(command, "--history", options.history, "Keep restore files in this folder", "DIR");
        if (reads_base) add_edits(command, [&](Edits edits) { options.edits = edits; });
    });
    under_heading(command, "Heightmap (a baked map remembers these)", [&] {
        add_layout_flags(command, options.map);
        add_height_flags(command, options.map);
    });
}

CLI::Option* add_lod(CLI::App& command, std::optional<int>& lod, const std::string& help) {
    return add_text(command, "--lod", "N", help, [&](const std::string& text) {
        const double number = parse_in_range(text, 0, limits::lod);
        if (number != std::floor(number)) fail("give a whole number");
        lod = floor_int(number);
    });
}

void SettingsFlags::add_to(CLI::App& command) {
    add_path(command, "--config", config, "Settings, as pathground config prints them");
    add_text(command, "--bed", "M", "The least height of a road over the ground (0.05)",
             [&](const std::string& text) { bed = parse_in_range(text, 0, limits::bed); });
    add_lod(command, lod,
            "Also keep the ground under all but trails when it is drawn from every 2^N-th sample (0)");
}

Overrides SettingsFlags::overrides() const {
    Overrides result{.settings = given, .bed = bed, .lod = lod};
    if (config.empty()) return result;
    const std::string text = read_text(config);
    result.settings = within(config.string(), [&] { return parse_settings(text); });
    return result;
}

void RoadFlags::add_to(CLI::App& command) {
    const auto add_word = [&](const char* name, const char* type, const char* help,
                              std::string RoadOptions::*member) {
        add_text(command, name, type, help, [this, member](const std::string& text) {
            changes.emplace_back([=](RoadOptions& options) { options.*member = text; });
        });
    };
    under_heading(command, "Roads (a baked map remembers all but the files)", [&] {
        add_text(command, "--roads", "FILE", "Another file of roads; may be repeated",
                 [&](const std::string& text) { more.emplace_back(text); })
            ->take_all();
        add_word("--roads-crs", "CRS", "The CRS of GIS roads, such as EPSG:4326", &RoadOptions::crs);
        add_word("--tier", "NAME", "For roads with no tier or class (road)", &RoadOptions::tier);
        add_word("--tier-field", "NAME", "The field that holds each road's tier or class",
                 &RoadOptions::tier_field);
        add_word("--width-field", "NAME", "The field that holds each road's width",
                 &RoadOptions::width_field);
        add_word("--groups", "PATTERN", "The groups of a mesh to use, such as 'track*,pit'",
                 &RoadOptions::groups);
        add_word("--layers", "PATTERN", "The layers of a GeoPackage to use, such as 'road*,pads'",
                 &RoadOptions::layers);
        add_switch(command, "--drape", "Ignore the roads' own heights",
                   [&] { changes.emplace_back([](RoadOptions& options) { options.drape = true; }); });
        add_text(command, "--z-nodata", "V,...", "Heights that stand for unknown",
                 [&](const std::string& text) {
                     changes.emplace_back([markers = parse_numbers(text, ",", 1, 100)](RoadOptions& options) {
                         options.z_no_data = markers;
                     });
                 });
    });
}

std::vector<Path> RoadFlags::paths() const {
    std::vector<Path> all = more;
    if (!first.empty()) all.insert(all.begin(), first);
    return all;
}

void RoadFlags::apply(RoadOptions& options) const {
    for (const auto& change : changes) change(options);
}

}  // namespace pathground::cli
