#include "pathground/roads/read_json.h"

#include <set>
#include <span>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/roads/config.h"

namespace pathground {
namespace {

using Shape = Feature::Shape;

const Json& require_list(const Json* value, std::string_view what) {
    if (value == nullptr || !value->is_array())
        fail("{} must be a list in [ ], and is {}", what,
             value != nullptr ? in_quotes(as_text(*value)) : "missing");
    return *value;
}

double read_coordinate(const Json& value) {
    const auto number = as_number(value);
    if (!number)
        fail("the coordinate {} is not a finite number; correct or remove that point",
             in_quotes(as_text(value)));
    return *number;
}

const std::vector<std::string>& axis_keys() {
    static const std::vector<std::string> keys{"x", "y", "z"};
    return keys;
}

/// How many coordinates a point has, with any that are null.
size_t count_of_axes(const Json& point) {
    if (!point.is_object()) return point.size();
    size_t count = 0;
    for (const auto& entry : point.items())
        count += static_cast<size_t>(std::count(axis_keys().begin(), axis_keys().end(), folded(entry.key())));
    return count;
}

/// Where a feature's points go, and how strictly they are read.
struct PointReader {
    Feature& feature;
    bool is_plain = false;
    std::span<const std::string> keys = axis_keys();  // Those that a point may have.

    Vec3 position(const Json& point) const {
        std::array<const Json*, 3> values{};
        if (point.is_object()) {  // Unity's and Unreal's serialisers write a vector so.
            if (is_plain) within("a point", [&] { require_known_keys(point, {keys.begin(), keys.end()}); });
            values = {member(point, "x"), member(point, "y"), member(point, "z")};
        } else if (point.is_array() && point.size() >= 2) {
            // GeoJSON's fourth number is a measure along the line.
            if (is_plain && point.size() > 3)
                fail("the point {} has over three numbers; give widths and banks as lists beside the points",
                     in_quotes(as_text(point)));
            for (size_t i = 0; i < 3 && i < point.size(); ++i)
                values[i] = point[i].is_null() ? nullptr : &point[i];
            feature.lacks_a_z |= point.size() > 2 && values[2] == nullptr;
        }
        const auto& [x, y, z] = values;
        if (x == nullptr || (y == nullptr && (z == nullptr || !is_plain)))
            fail("{} is not a point; write [x, y] or [x, y, height]", in_quotes(as_text(point)));
        feature.lacks_a_y |= y == nullptr;
        // With no y, the other two are an engine's level axes.
        if (y == nullptr) return checked_position({read_coordinate(*x), read_coordinate(*z), unknown});
        return checked_position(
            {read_coordinate(*x), read_coordinate(*y), z != nullptr ? read_coordinate(*z) : unknown});
    }

    std::vector<Vec3> positions(const Json* list, std::string_view what) const {
        std::vector<Vec3> result;
        for (const Json& point : require_list(list, what)) {
            result.push_back(position(point));
            feature.is_two_numbers.push_back(count_of_axes(point) == 2);
        }
        return result;
    }

    std::vector<Vec3> sections(const Json& list) const {
        std::vector<Vec3> points;
        for (const Json& section : require_list(&list, "sections")) {
            const std::vector<Vec3> ends = positions(&section, "a section");
            if (ends.size() != 2)
                fail("a section has {} points; give its left point, then its right", ends.size());
            points.insert(points.end(), ends.begin(), ends.end());
        }
        return points;
    }
};

void read_properties(const Json& object, std::initializer_list<std::string_view> except, Feature& feature) {
    for (const auto& entry : object.items()) {
        const std::string key = folded(entry.key());
        if (std::find(except.begin(), except.end(), key) != except.end()) continue;
        if (feature.property(key) != nullptr && key != "name" && key != "id")
            member(object, key);  // Fails if two spellings disagree.
        feature.set(key, entry.value());
    }
}

std::string type_of(const Json& object) {
    const Json* type = member(object, "type");
    return type != nullptr ? folded(as_text(*type)) : "";
}

bool is_plain(const Json& document) {
    return type_of(document).empty() && member(document, "features") == nullptr;
}

void read_geometry(const Json& geometry, Feature feature, std::vector<Feature>& features) {
    const std::string type = type_of(geometry);
    if (type == "geometrycollection") {
        for (const Json& part : require_list(member(geometry, "geometries"), "geometries"))
            read_geometry(part, feature, features);
        return;
    }
    const Json& coordinates = require_list(member(geometry, "coordinates"), "coordinates");
    const auto add = [&](Shape shape, const Json& parts) {
        Feature& added = features.emplace_back(feature);
        added.shape = shape;
        for (const Json& part : require_list(&parts, "coordinates"))
            added.parts.push_back(PointReader{added}.positions(&part, "a line"));
    };
    if (type == "point" || type == "multipoint" || type == "linestring") {
        feature.shape = type == "linestring" ? Shape::lines : Shape::points;
        feature.parts = {type == "point" && !coordinates.empty()
                             ? std::vector{PointReader{feature}.position(coordinates)}
                             : PointReader{feature}.positions(&coordinates, "coordinates")};
        features.push_back(std::move(feature));
    } else if (type == "multilinestring" || type == "polygon") {
        add(type == "polygon" ? Shape::polygon : Shape::lines, coordinates);
    } else if (type == "multipolygon") {
        for (const Json& polygon : coordinates) add(Shape::polygon, polygon);
    } else {
        fail("there is no geometry type {}; {}", in_quotes(type),
             suggestion(type, {"linestring", "multilinestring", "point", "polygon", "multipolygon"}));
    }
}

void read_feature(const Json& object, size_t index, std::vector<Feature>& features) {
    Feature feature;
    const Json *properties = member(object, "properties"), *geometry = member(object, "geometry");
    within(fmt::format("feature {}", index + 1), [&] {
        if (!object.is_object() ||
            (properties != nullptr && !properties->is_object() && !properties->empty()) ||
            (geometry == nullptr && type_of(object) != "feature"))
            fail("this is not a GeoJSON Feature, with a geometry and an object of properties");
        if (const Json* id = member(object, "id")) feature.id = as_text(*id);
        if (properties != nullptr) read_properties(*properties, {"sections"}, feature);
    });
    feature.choose_id(index);
    within("road " + in_quotes(feature.id), [&] {
        const Json* sections = properties != nullptr ? member(*properties, "sections") : nullptr;
        if (sections != nullptr && sections->is_array()) {
            feature.shape = Shape::sections;
            feature.parts = {PointReader{feature}.sections(*sections)};
        } else if (geometry != nullptr) {
            return read_geometry(*geometry, std::move(feature), features);
        }
        features.push_back(std::move(feature));
    });
}

std::string crs_name_in(const Json& crs) {
    if (crs.is_string()) return as_text(crs);
    if (const Json* properties = member(crs, "properties")) {
        if (const Json* name = member(*properties, "name")) return as_text(*name);
        if (const Json* code = member(*properties, "code")) return "EPSG:" + as_text(*code);
    }
    return {};
}

std::vector<std::string> keys_along_a_road() {
    std::vector<std::string> keys{"bank", "bridge", "tunnel"};
    for (const TierKey& key : tier_settings())
        if (key.kind != TierKey::Kind::other) keys.push_back(key.name);
    return keys;
}

/// Makes a list, for the whole road, of each key that its points hold. The others take the road's value.
void gather_point_keys(const Json& points, Feature& feature) {
    std::set<std::string> held;
    for (const Json& point : points)
        if (point.is_object())
            for (const auto& entry : point.items()) held.insert(folded(entry.key()));
    if (held.empty()) return;
    for (const std::string& key : keys_along_a_road()) {
        const auto holds_it = [&](const Json& point) { return member(point, key) != nullptr; };
        if (!held.contains(key) || std::none_of(points.begin(), points.end(), holds_it)) continue;
        const Json* own = feature.property(key);
        if (own != nullptr && own->is_array())
            fail("it gives {} both as a list and on a point; keep one of the two", key);
        Json list = Json::array();
        for (const Json& point : points)
            list.push_back(holds_it(point) ? *member(point, key) : own != nullptr ? *own : Json());
        feature.set(key, std::move(list));
    }
}

void read_handles(const Json& points, Feature& feature) {
    for (size_t i = 0; i < points.size(); ++i)
        for (const auto& [key, handle] : {std::pair("in", &Handles::in), std::pair("out", &Handles::out)}) {
            const Json* step = member(points[i], key);
            if (step == nullptr) continue;
            feature.handles.resize(points.size());
            feature.handles[i].*handle = within(fmt::format("the \"{}\" of point {}", key, i + 1), [&] {
                return PointReader{feature, true}.position(*step);
            });
        }
}

void read_plain_road(const Json& entry, Feature& feature) {
    const Json *points = member(entry, "points"), *sections = member(entry, "sections");
    if ((points == nullptr) == (sections == nullptr)) fail("give it either points or sections");
    feature.shape = points != nullptr ? Shape::lines : Shape::sections;
    if (sections != nullptr) return feature.parts.push_back(PointReader{feature, true}.sections(*sections));
    static const std::vector<std::string> keys = point_keys();
    feature.parts = {PointReader{feature, true, keys}.positions(points, "points")};
    gather_point_keys(*points, feature);
    read_handles(*points, feature);
}

void read_plain_junction(const Json& entry, Feature& feature) {
    feature.shape = Shape::points;
    const Json* center = member(entry, "center");
    if (center == nullptr || feature.property("radius") == nullptr) fail("give it a center and a radius");
    feature.parts = {{PointReader{feature, true}.position(*center)}};
}

void read_plain_area(const Json& entry, Feature& feature) {
    feature.shape = Shape::polygon;
    const PointReader reader{feature, true};
    feature.parts = {reader.positions(member(entry, "points"), "points")};
    if (const Json* holes = member(entry, "holes"))
        for (const Json& hole : require_list(holes, "holes"))
            feature.parts.push_back(reader.positions(&hole, "a hole"));
}

void require_names(const Feature& feature) {
    for (const char* key : {"id", "name", "tier", "material"})
        if (const Json* value = feature.property(key);
            value != nullptr && !value->is_string() && !value->is_number())
            fail("its {} is {}; give a name", key, in_quotes(as_text(*value)));
}

/// One of the lists of plain JSON.
struct PlainList {
    std::string kind;
    std::vector<std::string> keys;
    void (*read_shape)(const Json& entry, Feature& feature);
};

void read_plain_list(const Json& document, PlainList what, const RoadOptions& options, FeatureFile& file) {
    const std::string& kind = what.kind;
    const Json* list = member(document, kind + "s");
    if (list == nullptr) return;
    std::vector<std::string>& keys = what.keys;
    for (const std::string& field : {options.tier_field, options.width_field})
        if (!field.empty()) keys.push_back(folded(field));
    size_t index = 0;
    for (const Json& entry : require_list(list, kind + "s")) {
        Feature& feature = file.features.emplace_back();
        within(fmt::format("{} {}", kind, index + 1), [&] {
            if (!entry.is_object()) fail("this is not an object; write {{\"key\": value}}");
            read_properties(entry, {"points", "sections", "center", "holes"}, feature);
        });
        feature.choose_id(index++);
        within(kind + " " + in_quotes(feature.id), [&] {
            require_known_keys(entry, keys);
            require_names(feature);
            what.read_shape(entry, feature);
        });
    }
}

std::vector<std::string> with_tier_keys(std::vector<std::string> keys) {
    for (std::string& key : tier_keys()) keys.push_back(std::move(key));
    return keys;
}

}  // namespace

std::vector<std::string> road_keys() {
    return with_tier_keys({"id", "name", "tier", "points", "sections", "spline", "bank", "drape", "bridge",
                           "tunnel", "layer", "highway", "lanes", "oneway", "surface", "frozen"});
}

std::vector<std::string> junction_keys() {
    return with_tier_keys({"id", "name", "tier", "center", "radius", "ring", "drape"});
}

std::vector<std::string> area_keys() {
    return with_tier_keys({"id", "name", "tier", "points", "holes", "pad", "protect", "height", "drape"});
}

std::vector<std::string> point_keys() {
    std::vector<std::string> keys{"x", "y", "z", "in", "out"};
    for (std::string& key : keys_along_a_road()) keys.push_back(std::move(key));
    return keys;
}

Json parse_road_text(std::string_view text) {
    Json document = parse_json(without_bom(text));
    if (is_plain(document)) require_no_repeated_keys(text);
    return document;
}

FeatureFile features_in(const Json& document, const RoadOptions& options) {
    if (!document.is_object()) fail(R"(this is neither GeoJSON nor plain roads; write {{"roads": [...]}})");
    FeatureFile file;
    const std::string type = type_of(document);
    if (is_plain(document)) {
        file.is_plain = true;
        require_known_keys(document, {"roads", "junctions", "areas", "generator"});
        if (document.empty()) fail(R"(it holds no "roads"; for an empty network, write {{"roads": []}})");
        read_plain_list(document, {"road", road_keys(), read_plain_road}, options, file);
        read_plain_list(document, {"junction", junction_keys(), read_plain_junction}, options, file);
        read_plain_list(document, {"area", area_keys(), read_plain_area}, options, file);
        return file;
    }
    if (member(document, "roads") != nullptr || member(document, "junctions") != nullptr ||
        member(document, "areas") != nullptr)
        fail(
            R"(it has "roads", "junctions" or "areas" beside GeoJSON's "type" or "features"; keep one form)");
    if (const Json* crs = member(document, "crs")) {
        file.crs = crs_name_in(*crs);
        file.has_nameless_crs = file.crs.empty();
    }
    if (type == "featurecollection" || type.empty()) {
        size_t index = 0;
        for (const Json& feature : require_list(member(document, "features"), "features"))
            read_feature(feature, index++, file.features);
    } else {
        read_feature(type == "feature" ? document : Json{{"geometry", document}}, 0, file.features);
    }
    return file;
}

}  // namespace pathground
