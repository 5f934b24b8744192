#include "pathground/export/frozen.h"

#include <fmt/format.h>

#include "pathground/core/parallel.h"
#include "pathground/roads/tier.h"

namespace pathground {
namespace {

using Entry = nlohmann::ordered_json;

/// Micrometres are enough, and keep the file readable.
double tidy(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

Entry point_entry(Vec3 p, const Frame& frame) {
    const Vec3 user = plan_to_user(frame, p);
    return frame.in_degrees ? Entry{user.x, user.y, tidy(user.z)}
                            : Entry{tidy(user.x), tidy(user.y), tidy(user.z)};
}

double user_height(double height, const Frame& frame) {
    return tidy(height / user_height_unit(frame) * user_units(frame.axes));
}

/// A list, or its one value if they are all the same.
Entry collapsed(Entry list) {
    return std::equal(list.begin() + 1, list.end(), list.begin()) ? list[0] : list;
}

Entry scaled(const std::vector<double>& values, double factor) {
    Entry list;
    for (const double value : values) list.push_back(tidy(value * factor));
    return collapsed(std::move(list));
}

/// The id, the tier and every setting but the width, which the shape gives.
Entry part_entry(const std::string& id, const std::string& tier, std::span<const Tier> settings) {
    Entry entry{{"id", id}, {"tier", tier}};
    std::vector<Entry> values;
    for (const Tier& own : settings) values.push_back(settings_of(own));
    for (const std::string& key : tier_keys()) {
        Entry list;
        for (const Entry& own : values) list.push_back(own[key]);
        if (Entry value = collapsed(std::move(list)); key != "width" && !value.is_null())
            entry[key] = std::move(value);
    }
    return entry;
}

Entry road_entry(const Centerline& line, const Frame& frame) {
    std::vector<Tier> settings;
    for (const Tier& tier : line.settings) settings.push_back(frame.mirrored() ? mirrored(tier) : tier);
    Entry entry = part_entry(line.id, line.tier, settings);
    if (line.role != Role::ground) entry[line.role == Role::bridge ? "bridge" : "tunnel"] = true;
    entry["layer"] = line.layer;
    if (line.is_designed) entry["frozen"] = true;
    const size_t left = frame.mirrored() ? 1 : 0;
    for (size_t i = 0; i < line.sections.size(); i += 2)
        entry["sections"].push_back(
            {point_entry(line.sections[i + left], frame), point_entry(line.sections[i + 1 - left], frame)});
    if (!line.sections.empty()) return entry;
    entry["width"] = scaled(line.widths, user_units(frame.axes));
    entry["bank"] = scaled(line.banks, frame.mirrored() ? -1 : 1);
    for (const Vec3& p : line.points) entry["points"].push_back(point_entry(p, frame));
    return entry;
}

Entry junction_entry(const Junction& junction, const Frame& frame) {
    Entry entry = part_entry(junction.id, junction.tier_name, {&junction.tier, 1});
    entry["center"] = point_entry(at_height(junction.center, junction.height), frame);
    entry["radius"] = junction.radius * user_units(frame.axes);
    for (const double height : junction.ring) entry["ring"].push_back(user_height(height, frame));
    return entry;
}

Entry area_entry(const Area& area, const Frame& frame) {
    Entry entry = part_entry(area.id, area.tier_name, {&area.tier, 1});
    entry[area.is_protected ? "protect" : "pad"] = true;
    if (!area.is_protected) entry["height"] = user_height(area.height, frame);
    for (const Ring& ring : area.rings) {
        Entry points;
        for (const Vec2 p : ring) points.push_back({plan_to_user(frame, p).x, plan_to_user(frame, p).y});
        if (&ring == area.rings.data())
            entry["points"] = std::move(points);
        else
            entry["holes"].push_back(std::move(points));
    }
    return entry;
}

/// One entry on each line.
template <class Item, class Describe>
std::string list_text(const std::vector<Item>& items, const Frame& frame, const Describe& describe) {
    const auto lines = parallel_map(items.size(), [&](size_t i) {
        return describe(items[i], frame).dump(-1, ' ', false, Entry::error_handler_t::replace);
    });
    return lines.empty() ? "[]" : fmt::format("[\n{}\n]", fmt::join(lines, ",\n"));
}

}  // namespace

std::string frozen_json(const Design& design, const Frame& frame) {
    return fmt::format("{}\"roads\":{},\"junctions\":{},\"areas\":{}}}\n", plain_json_start,
                       list_text(design.centerlines, frame, road_entry),
                       list_text(design.round_junctions, frame, junction_entry),
                       list_text(design.areas, frame, area_entry));
}

}  // namespace pathground
