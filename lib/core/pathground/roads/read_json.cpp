#include "pathground/roads/read_json.h"

#include "pathground/core/error.h"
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

Vec3 read_position(const Json& position) {
    // Unity's and Unreal's serialisers write a vector as an object.
    if (position.is_object()) {
        Json list = Json::array();
        for (const char* axis : {"x", "y", "z"})
            if (const Json* value = member(position, axis)) list.push_back(*value);
        return read_position(list);
    }
    if (!position.is_array() || position.size() < 2)
        fail("{} is not a point; write [x, y] or [x, y, height]", in_quotes(as_text(position)));
    const bool has_height = position.size() > 2 && !position[2].is_null();
    return checked_position({read_coordinate(position[0]), read_coordinate(position[1]),
                             has_height ? read_coordinate(position[2]) : unknown});
}

std::vector<Vec3> read_positions(const Json* list, std::string_view what) {
    std::vector<Vec3> positions;
    for (const Json& position : require_list(list, what)) positions.push_back(read_position(position));
    return positions;
}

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
            added.parts.push_back(read_positions(&part, "a line"));
    };
    if (type == "point" || type == "multipoint" || type == "linestring") {
        feature.shape = type == "linestring" ? Shape::lines : Shape::points;
        feature.parts = {type == "point" && !coordinates.empty()
                             ? std::vector{read_position(coordinates)}
                             : read_positions(&coordinates, "coordinates")};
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

std::vector<Vec3> read_sections(const Json& sections) {
    std::vector<Vec3> points;
    for (const Json& section : require_list(&sections, "sections")) {
        const std::vector<Vec3> ends = read_positions(&section, "a section");
        if (ends.size() != 2)
            fail("a section has {} points; give its left point, then its right", ends.size());
        points.insert(points.end(), ends.begin(), ends.end());
    }
    return points;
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
            feature.parts = {read_sections(*sections)};
        } else if (geometry != nullptr) {
            return read_geometry(*geometry, std::move(feature), features);
        }
        features.push_back(std::move(feature));
    });
}

std::string read_crs(const Json& document, const RoadOptions& options) {
    const Json* crs = member(document, "crs");
    if (crs == nullptr || !options.crs.empty()) return {};
    if (crs->is_string()) return as_text(*crs);
    if (const Json* properties = member(*crs, "properties")) {
        if (const Json* name = member(*properties, "name")) return as_text(*name);
        if (const Json* code = member(*properties, "code")) return "EPSG:" + as_text(*code);
    }
    fail("its \"crs\" gives no name, and a link is never followed; name the CRS with --roads-crs");
}

void read_plain_shape(const Json& entry, bool is_road, Feature& feature) {
    const Json *points = member(entry, "points"), *sections = member(entry, "sections");
    if (!is_road) {
        feature.shape = Shape::points;
        const Json* center = member(entry, "center");
        if (center == nullptr || feature.property("radius") == nullptr) fail("give it a center and a radius");
        feature.parts = {{read_position(*center)}};
    } else if ((points == nullptr) == (sections == nullptr)) {
        fail("give it either points or sections");
    } else {
        feature.shape = points != nullptr ? Shape::lines : Shape::sections;
        feature.parts = {points != nullptr ? read_positions(points, "points") : read_sections(*sections)};
    }
}

void read_plain_list(const Json& document, const std::string& kind, const RoadOptions& options,
                     FeatureFile& file) {
    const Json* list = member(document, kind + "s");
    if (list == nullptr) return;
    std::vector<std::string> keys = kind == "road" ? road_keys() : junction_keys();
    for (const std::string& field : {options.tier_field, options.width_field})
        if (!field.empty()) keys.push_back(folded(field));
    size_t index = 0;
    for (const Json& entry : require_list(list, kind + "s")) {
        Feature& feature = file.features.emplace_back();
        within(fmt::format("{} {}", kind, index + 1), [&] {
            if (!entry.is_object()) fail("this is not an object; write {{\"key\": value}}");
            read_properties(entry, {"points", "sections", "center"}, feature);
        });
        feature.choose_id(index++);
        within(kind + " " + in_quotes(feature.id), [&] {
            require_known_keys(entry, keys);
            read_plain_shape(entry, kind == "road", feature);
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
                           "tunnel", "layer", "highway", "lanes", "surface"});
}

std::vector<std::string> junction_keys() {
    return with_tier_keys({"id", "name", "tier", "center", "radius", "ring", "drape"});
}

FeatureFile parse_json_roads(std::string_view text, const RoadOptions& options) {
    const Json document = parse_json(text);
    if (!document.is_object()) fail(R"(this is neither GeoJSON nor plain roads; write {{"roads": [...]}})");
    FeatureFile file;
    const std::string type = type_of(document);
    if (type.empty() && member(document, "features") == nullptr) {
        file.is_plain = true;
        require_known_keys(document, {"roads", "junctions"});
        if (document.empty()) fail(R"(it holds no "roads"; for an empty network, write {{"roads": []}})");
        read_plain_list(document, "road", options, file);
        read_plain_list(document, "junction", options, file);
        return file;
    }
    file.crs = read_crs(document, options);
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
