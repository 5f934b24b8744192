#include "pathground/readers/read_osm.h"

#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/readers/osm_source.h"
#include "pathground/roads/place.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

/// The sides of an area that a place lies beyond. A way cannot reach the area if all of its nodes share one.
enum Beyond : uint8_t { west = 1, east = 2, south = 4, north = 8, any_side = 15 };

/// A box in the file's coordinates that holds the map, and all that earthworks can reach it from.
class Surroundings {
public:
    Surroundings(const Frame& frame, const std::string& crs) : is_on_globe_(!frame.crs.empty()) {
        constexpr int steps = 16;
        const Box area = map_area(frame).grown(is_on_globe_ ? 6 * limits::width : 0);
        std::vector<Vec2> places;
        for (int row = 0; row <= steps; ++row)
            for (int col = 0; col <= steps; ++col)
                places.push_back(frame.to_map(Vec2{mix(area.low.x, area.high.x, 1.0 * col / steps),
                                                   mix(area.low.y, area.high.y, 1.0 * row / steps)}));
        if (is_on_globe_ && !reproject(frame.crs, crs, places)) fail_unknown_datum(crs, frame.crs);

        middle_ = places[places.size() / 2].x;
        for (const Vec2 place : places) box_.add(from_middle(place));
        // A map that holds a pole, or part of which has no place on the globe, may be reached from anywhere.
        const bool is_placed = std::all_of(places.begin(), places.end(), [](Vec2 p) { return known(p.x); });
        if (!is_placed || (is_on_globe_ && box_.high.x - box_.low.x > 180))
            box_ = {{-infinity, -infinity}, {infinity, infinity}};
    }

    uint8_t sides(Vec2 place) const {
        const Vec2 p = from_middle(place);
        return static_cast<uint8_t>((p.x < box_.low.x ? west : 0) | (p.x > box_.high.x ? east : 0) |
                                    (p.y < box_.low.y ? south : 0) | (p.y > box_.high.y ? north : 0));
    }

private:
    Vec2 from_middle(Vec2 place) const {
        return {is_on_globe_ ? std::remainder(place.x - middle_, 360) : place.x - middle_, place.y};
    }

    bool is_on_globe_;
    double middle_ = 0;
    Box box_;
};

/// What is kept of a file's nodes: the places of those near the map, and for each run of 64 ids, which were
/// mostly drawn together, the sides that all of its nodes lie beyond.
class NodeIndex {
public:
    std::unordered_map<int64_t, Vec2> places;

    void add(int64_t id, Vec2 place, uint8_t sides) {
        if (sides == 0) places[id] = place;
        if (!runs_.empty() && runs_.back().first == id >> 6)
            runs_.back().second &= sides;
        else
            runs_.emplace_back(id >> 6, sides);
        is_sorted_ = false;
    }

    /// Nothing, if the file has no node of that id or any near it.
    std::optional<uint8_t> sides(int64_t id) {
        if (!std::exchange(is_sorted_, true)) sort_runs();
        const auto run = std::lower_bound(runs_.begin(), runs_.end(), Run{id >> 6, 0});
        return run != runs_.end() && run->first == id >> 6 ? std::optional(run->second) : std::nullopt;
    }

private:
    using Run = std::pair<int64_t, uint8_t>;

    void sort_runs() {
        std::sort(runs_.begin(), runs_.end());
        size_t count = 0;
        for (const Run& run : runs_) {
            if (count > 0 && runs_[count - 1].first == run.first)
                runs_[count - 1].second &= run.second;
            else
                runs_[count++] = run;
        }
        runs_.resize(count);
    }

    std::vector<Run> runs_;
    bool is_sorted_ = true;
};

struct KeptWay {
    Feature feature;
    std::vector<int64_t> nodes;
};

/// Picks the ways to keep, once the nodes are known.
class WayPicker {
public:
    WayPicker(NodeIndex& nodes, const Settings& settings, const RoadOptions& options)
        : nodes_(nodes), settings_(settings), tier_field_(folded(options.tier_field)) {}

    std::map<int64_t, KeptWay> kept;
    size_t seen = 0;

    void offer(const OsmWay& way) {
        ++seen;
        kept.erase(way.id);  // A file of history gives each version in turn.
        if (way.is_deleted || !may_be_built(way)) return;
        uint8_t shared = any_side;
        bool has_node = false;
        for (const int64_t node : way.nodes)
            if (const auto sides = nodes_.sides(node)) {
                shared &= *sides;
                has_node = true;
            }
        // The first few are kept wherever they lie, to show where the roads are if none is on the map.
        constexpr size_t examples = 8;
        if (has_node && shared != 0 && ++far_ways_ > examples) return;

        KeptWay& entry = kept[way.id] = {{}, way.nodes};
        for (const auto& [key, value] : way.tags) entry.feature.set(key, value);
        entry.feature.set("osm_id", std::to_string(way.id));
        entry.feature.choose_id(0);
        points_ += way.nodes.size();
        if (points_ > limits::points)
            fail(ErrorCode::over_limit,
                 "it has more than the limit of {} points round the map; cut it down with osmium",
                 limits::points);
    }

private:
    bool may_be_built(const OsmWay& way) const {
        return std::any_of(way.tags.begin(), way.tags.end(), [&](const auto& tag) {
            const std::string key = folded(tag.first);
            return key == "highway" || key == "railway" || key == "tier" || key == "pad" ||
                   key == "protect" || key == tier_field_ ||
                   settings_.classes.contains(key + "=" + folded(tag.second));
        });
    }

    NodeIndex& nodes_;
    const Settings& settings_;
    std::string tier_field_;
    size_t far_ways_ = 0;
    uint64_t points_ = 0;
};

/// Reads the file again for the nodes at which kept ways run on, away from the map.
void find_far_nodes(const OsmSource& source, const std::map<int64_t, KeptWay>& ways, NodeIndex& nodes) {
    std::unordered_set<int64_t> wanted;
    for (const auto& entry : ways)
        for (const int64_t node : entry.second.nodes)
            if (!nodes.places.contains(node) && nodes.sides(node)) wanted.insert(node);
    if (wanted.empty()) return;
    scan_osm(source,
             [&](int64_t id, Vec2 place) {
                 if (wanted.contains(id)) nodes.places[id] = place;
             },
             {});
}

Feature finished(KeptWay way, const NodeIndex& nodes) {
    Feature& feature = way.feature;
    std::vector<Vec3>& line = feature.parts.emplace_back();
    for (const int64_t node : way.nodes)
        if (const auto found = nodes.places.find(node); found != nodes.places.end())
            line.push_back(at_height(found->second, unknown));
    feature.is_incomplete = line.size() < way.nodes.size();

    const auto is_set = [&](const char* key) { return as_flag(feature.text(key)).value_or(false); };
    const bool is_closed = way.nodes.size() > 3 && way.nodes.front() == way.nodes.back();
    feature.shape =
        is_closed && (is_set("pad") || is_set("protect")) ? Feature::Shape::polygon : Feature::Shape::lines;
    if (feature.shape == Feature::Shape::polygon && feature.is_incomplete)
        fail("the area {} names nodes that the file lacks, so its outline is not known; export complete ways",
             in_quotes(feature.id));
    return std::move(feature);
}

}  // namespace

bool is_osm_format(const Path& path) { return extension_of(path) == ".osm" || extension_of(path) == ".pbf"; }

FeatureFile read_osm(const OsmSource& source, const Frame& frame, const Settings& settings,
                     const RoadOptions& options) {
    FeatureFile file{.crs = "EPSG:4326"};
    const Surroundings surroundings(frame, options.crs.empty() ? file.crs : options.crs);
    NodeIndex nodes;
    auto picker = std::make_unique<WayPicker>(nodes, settings, options);

    // Most files have all of their nodes first, and are read once. Overpass may write the ways first.
    bool has_node = false, has_way = false, is_in_order = true;
    const auto on_node = [&](int64_t id, Vec2 place) {
        nodes.add(id, place, surroundings.sides(place));
        has_node = true;
        is_in_order = is_in_order && !has_way;
    };
    scan_osm(source, on_node, [&](const OsmWay& way) {
        has_way = true;
        if (has_node && is_in_order) picker->offer(way);
    });
    // A PBF that ends between two blocks looks whole, but ways come last in it.
    if (!has_way || !has_node)
        fail("it holds no {}; if it is cut short, download it again, with complete ways",
             has_way ? "nodes" : "ways");
    if (!is_in_order) {
        picker = std::make_unique<WayPicker>(nodes, settings, options);
        scan_osm(source, {}, [&](const OsmWay& way) { picker->offer(way); });
    }

    if (source.overpass == nullptr)
        for (const int64_t id : ways_marked_deleted(source.path)) picker->kept.erase(id);
    if (picker->kept.empty())
        fail("none of its {} ways is a highway, a pad or protected ground; export the roads too",
             picker->seen);
    find_far_nodes(source, picker->kept, nodes);
    for (auto& entry : picker->kept) file.features.push_back(finished(std::move(entry.second), nodes));
    return file;
}

}  // namespace pathground
