#include "pathground/bake/report.h"

#include "pathground/bake/overwriting.h"
#include "pathground/core/json.h"
#include "pathground/core/text.h"
#include "pathground/maps/staging.h"
#include "pathground/system/files.h"
#include "pathground/system/transaction.h"

namespace pathground {
namespace {

using Report = nlohmann::ordered_json;

std::string dumped(const Report& report) {
    return report.dump(2, ' ', false, Report::error_handler_t::replace) + "\n";
}

/// Six decimals; null for a measure of nothing.
Report rounded(double value) {
    return std::isfinite(value) ? Report(std::round(value * 1e6) / 1e6) : Report();
}

Report placed(Report entry, const Frame& frame, Vec2 at) {
    const Vec2 p = plan_to_user(frame, at);
    entry["x"] = p.x;
    entry["y"] = p.y;
    return entry;
}

Report tile_entry(const std::string& terrain, const Window& window) {
    return {{"terrain", terrain},
            {"col", window.col},
            {"row", window.row},
            {"width", window.width},
            {"height", window.height}};
}

template <class Items, class Entry>
Report list_of(const Items& items, Entry&& entry) {
    Report list = Report::array();
    for (const auto& item : items) list.push_back(entry(item));
    return list;
}

Report import_entry(const ImportSettings& settings) {
    const auto point = [](Vec3 p) { return Report{rounded(p.x), rounded(p.y), rounded(p.z)}; };
    Report entry{{"size", {settings.grid.cols, settings.grid.rows}},
                 {"cell_m", {settings.grid.cell.x, settings.grid.cell.y}},
                 {"height_range", settings.height_range ? Report(*settings.height_range) : Report()}};
    if (!settings.engine) return entry;
    entry["engine"] = name_of(*settings.engine);
    const Vec2 span = settings.grid.box().high, cell = settings.grid.cell;
    if (settings.engine == Engine::unity)
        entry["terrain_size"] = point({span.x, settings.height_span, span.y});
    if (settings.engine == Engine::unreal)
        entry["scale"] = point(Vec3{cell.x, cell.y, settings.height_span / 512} * 100);
    entry["position"] = point(settings.position);
    entry["flip"] = settings.flip;
    entry["mesh_position"] = point(settings.mesh_position);
    return entry;
}

}  // namespace

std::string report_text(const BakeResult& result) {
    const BakeTotals& measures = result.measures;
    return dumped(
        {{"roads", result.roads},
         {"junctions", result.junctions},
         {"length_m", rounded(result.length)},
         {"changed_texels", measures.changed_texels},
         {"cut_m3", rounded(measures.cut)},
         {"fill_m3", rounded(measures.fill)},
         {"min_clearance_m", rounded(measures.clearance)},
         {"max_edge_gap_m", rounded(measures.edge_gap)},
         {"import", import_entry(result.import_settings)},
         {"changed_tiles", list_of(result.changed_tiles,
                                   [&](const ChangedTile& tile) {
                                       return tile_entry(result.terrains[tile.terrain], tile.window);
                                   })},
         {"warnings", list_of(result.warnings, [&](const Warning& warning) {
              Report entry =
                  placed({{"code", warning.code}, {"road", warning.road}}, result.frame, warning.at);
              entry["message"] = warning.message;
              return entry;
          })}});
}

std::string report_text(const Status& status) {
    return dumped(
        {{"stale", status.is_stale()},
         {"ground", list_of(status.ground,
                            [&](const Status::Ground& part) {
                                return placed(tile_entry(part.terrain, part.window), status.frame,
                                              mix(part.area.low, part.area.high, 0.5));
                            })},
         {"roads",
          list_of(status.roads,
                  [&](const Status::Road& road) {
                      return placed({{"road", road.id}, {"change", road.change}}, status.frame, road.at);
                  })},
         {"settings", status.settings},
         {"damaged", status.damaged}});
}

std::string report_text(const Verification& verification) {
    return dumped({{"ok", verification.failures.empty()},
                   {"bed_m", verification.bed},
                   {"min_clearance_m", rounded(verification.least_clearance)},
                   {"failures", list_of(verification.failures,
                                        [&](const Verification::Finding& finding) {
                                            return placed({{"road", finding.road},
                                                           {"clearance_m", rounded(finding.clearance)},
                                                           {"lod", finding.lod}},
                                                          verification.frame, finding.at);
                                        })},
                   {"exempt", list_of(verification.exempt,
                                      [&](const Verification::Finding& finding) {
                                          return placed(
                                              {{"road", finding.road}, {"reason", finding.exemption}},
                                              verification.frame, finding.at);
                                      })},
                   {"levels", list_of(verification.levels, [&](const Verification::Level& level) {
                        return Report{{"lod", &level - verification.levels.data()},
                                      {"min_clearance_m", rounded(level.least_clearance)},
                                      {"buried", rounded(level.buried)}};
                    })}});
}

bool same_report(const Path& a, const Path& b) {
    const auto lasting = [](const Path& path) {
        Json report = Json::parse(read_bytes(path), nullptr, false);
        if (report.is_object()) report.erase("changed_tiles");
        return report;
    };
    return std::filesystem::file_size(a) > 0 && lasting(a) == lasting(b);
}

bool is_start_of_report(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, "\n");
    const auto opens_with = [&](std::string_view first, std::string_view second) {
        return lines.size() > 2 && lines[0] == "{" && lines[1].starts_with(first) &&
               lines[1].find('[') == std::string_view::npos && lines[2].starts_with(second);
    };
    return opens_with(R"("roads": )", R"("junctions": )") || opens_with(R"("stale": )", R"("ground": )") ||
           opens_with(R"("ok": )", R"("bed_m": )");
}

void write_report(const Path& path, const std::string& text, const std::vector<Path>& inputs,
                  bool overwrite) {
    require_apart(inputs, {path});
    require_extension(path, "--report", {".json"});
    require_replaceable(path, {}, overwrite);
    Transaction transaction(path, false);
    transaction.write(path, bytes_of(text));
    transaction.commit();
}

}  // namespace pathground
