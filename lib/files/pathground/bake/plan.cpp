#include "pathground/bake/plan.h"

#include "pathground/bake/engines.h"
#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/maps/staging.h"
#include "pathground/raster/output_info.h"
#include "pathground/raster/raw.h"
#include "pathground/roads/config.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

bool writes_one_file(const BakeRequest& request) {
    return !std::filesystem::is_directory(request.input) ||
           (!request.only.empty() && format_of(request.output) &&
            !std::filesystem::is_directory(request.output));
}

void apply(const Overrides& overrides, Recipe& recipe) {
    if (overrides.settings) recipe.settings = *overrides.settings;
    if (overrides.bed) recipe.settings.bed = *overrides.bed;
    for (auto& [name, tier] : recipe.settings.tiers)
        if (overrides.lod && name != "trail") tier.lod = *overrides.lod;
    if (overrides.road_options) overrides.road_options(recipe.road_options);
}

/// The flags that would have given those of `last` that are still in `used`.
std::vector<std::string> remembered_flags(const RoadOptions& last, const RoadOptions& used) {
    std::vector<std::string> flags;
    const auto note = [&](const char* flag, auto member) {
        if (last.*member == used.*member && last.*member != RoadOptions{}.*member) flags.emplace_back(flag);
    };
    each_road_flag(note);
    return flags;
}

/// With one --history for both, a map and an output of the same name would share a restore file.
void require_own_restore_file(const BakeRequest& request, const MapStore& input, const Output& output) {
    const MapFile& source = input.maps()[output.terrain];
    const Path shared = restore_path_of(output.path, request.open.history);
    if (output.in_place || shared != restore_path_of(source.path, request.open.history) ||
        !std::filesystem::exists(shared))
        return;
    const auto history = open_restore_file(shared);
    const std::vector<BlockEntry>& blocks = history->blocks;
    const auto imprinted = std::find_if(blocks.begin(), blocks.end(),
                                        [](const BlockEntry& entry) { return entry.imprint_texels > 0; });
    const BlockId block{output.terrain, static_cast<size_t>(imprinted - blocks.begin())};
    const bool is_the_sources = imprinted != blocks.end() &&
                                blocks.size() == input.blocks(output.terrain).count() &&
                                content_hash(input.read(block)) == imprinted->samples_hash;
    if (is_the_sources || history->manifest.in_place)
        fail(ErrorCode::would_overwrite,
             "{}: this restore file would serve both {} and {}; give the output another name, or another "
             "--history",
             shared.string(), source.path.string(), output.path.string());
}

Output output_for(const BakeRequest& request, const MapStore& input, size_t terrain, bool keep_type) {
    const MapFile& source = input.maps()[terrain];
    Output output{terrain, writes_one_file(request) ? request.output : request.output / output_name(source)};
    output.in_place = same_file(source.path, output.path);
    const bool stays_itself = output.in_place && source.info.file.format == Format::ascii_grid &&
                              source.info.file.type == SampleType::float32;
    if (has_prj(source.info.file.format) && !stays_itself &&
        (output.in_place || same_file(request.input, request.output)))
        fail(
            "{}: pathground reads this file but cannot write it as it is, so it cannot bake in place; name "
            "another "
            "output",
            source.path.string());
    if (!input.is_folder() && source.history && source.history->manifest.frame.grid.window() != source.window)
        fail(
            "{}: it is one tile of a larger ground, and baked alone it would not meet its neighbours; name "
            "its folder",
            source.path.string());

    output.info = describe_output(source.info, output.path, request.open.map, keep_type);
    if (output.in_place && output.info.file.type == source.info.file.type &&
        is_rescaled(output.info.storage, source.info.storage))
        fail(
            "{}: an engine needs its heights in metres, and converted in place they could not be given back; "
            "name another output",
            source.path.string());
    // Unity repeats edge samples, or crops, and so moves the ground from under the roads.
    if (output.info.how.engine == Engine::unity)
        within(output.path.string(),
               [&] { require_level_size(Engine::unity, output.info.file.cols, output.info.file.rows); });
    return output;
}

/// Adds what lies where an output goes, and fails if that may not be replaced.
void inspect(const BakeRequest& request, const MapStore& input, Output& output) {
    const MapFile& source = input.maps()[output.terrain];
    require_own_restore_file(request, input, output);
    if (!output.in_place)
        output.last = inspect_output(output.path, request.open.history, request.overwrite, input.reader());
    if (output.last && output.last->maps.frame().grid.window() != source.info.file.blocks().whole)
        output.last.reset();
    require_free_diff(output.path, request.overwrite);
    output.size_file = size_file_for(source, output.path, output.info, request.overwrite);
}

std::vector<Path> files_besides_maps(const BakeRequest& request) {
    std::vector<Path> files = request.roads;
    files.insert(files.end(), {request.config, request.project});
    return files;
}

void require_apart_from_inputs(const BakeRequest& request, const MapStore& input,
                               const std::vector<Output>& outputs) {
    std::vector<Path> others = files_besides_maps(request), in_place, written;
    for (const Output& output : outputs) {
        (output.in_place ? in_place : written).push_back(output.path);
        written.insert(written.end(),
                       {diff_path(output.path), restore_path_of(output.path, request.open.history)});
        if (output.info.file.format == Format::raw && engine_of(output.info.how) == Engine::unreal)
            written.push_back(size_file_of(output.path));
    }
    require_apart(others, in_place);
    for (const MapFile& map : input.maps()) others.push_back(map.path);
    require_apart(others, written);
}

}  // namespace

Recipe recipe_of(const Manifest& last, const Overrides& overrides) {
    const RoadOptions options = road_options_of(last);
    Recipe recipe{overrides.settings ? *overrides.settings : settings_of(last), options, last.keep_type};
    apply(overrides, recipe);

    recipe.remembered = remembered_flags(options, recipe.road_options);
    if (last.keep_type && is_whole(last.storage.type)) recipe.remembered.emplace_back("--keep-type");
    const Settings usual = default_settings();
    if (!overrides.settings && !overrides.bed && recipe.settings.bed != usual.bed)
        recipe.remembered.emplace_back("--bed");
    Recipe unchanged{usual};
    apply({.bed = recipe.settings.bed, .lod = overrides.lod}, unchanged);
    if (!overrides.settings && config_text(recipe.settings) != config_text(unchanged.settings))
        recipe.remembered.emplace_back("the settings");
    return recipe;
}

Recipe recipe_for(const BakeRequest& request, const MapStore& input) {
    Recipe recipe{request.settings, request.road_options};
    apply(request.overrides, recipe);
    if (const History* last = input.first_history(); last != nullptr && request.remember)
        recipe = within(request.input.string(), [&] { return recipe_of(last->manifest, request.overrides); });
    recipe.keep_type = recipe.keep_type || request.keep_type;
    return recipe;
}

Plan resolve_plan(const BakeRequest& request, const Recipe& recipe, const MapStore& input) {
    Plan plan{recipe};
    for (size_t id = 0; id < input.maps().size(); ++id) {
        if (!request.only.empty() && request.only.filename() != input.maps()[id].path.filename()) continue;
        plan.outputs.push_back(output_for(request, input, id, plan.recipe.keep_type));
        plan.area = hull(plan.area, input.maps()[id].window);
    }
    if (plan.outputs.empty())
        fail("{}: this folder has no tile {}; check --only", request.input.string(),
             request.only.filename().string());
    require_apart_from_inputs(request, input, plan.outputs);
    parallel_for(plan.outputs.size(), [&](size_t i) { inspect(request, input, plan.outputs[i]); });
    return plan;
}

std::pair<Path, bool> subject_of(const BakeRequest& request) {
    if (request.only.empty()) return {request.output, std::filesystem::is_directory(request.input)};
    if (!std::filesystem::is_directory(request.input))
        fail("{}: --only picks one tile from a folder, and this is no folder", request.input.string());
    if (same_file(request.input, request.output))
        fail(
            "{}: --only needs its neighbours unbaked, so it cannot bake in place; name another output folder",
            request.output.string());
    return {writes_one_file(request) ? request.output : request.output / request.only.filename(), false};
}

void require_free_extras(const BakeRequest& request, const MapStore& input, const Plan& plan,
                         const std::vector<Path>& extras) {
    std::vector<Path> in_use = files_besides_maps(request);
    for (const Path& file : input.files()) in_use.push_back(file);
    for (const Output& output : plan.outputs)
        in_use.insert(in_use.end(), {output.path, diff_path(output.path),
                                     restore_path_of(output.path, request.open.history)});
    require_apart(in_use, extras);
    if (request.only_checks) return;
    for (const Path& extra : extras) require_replaceable(extra, request.open.history, request.overwrite);
}

}  // namespace pathground
