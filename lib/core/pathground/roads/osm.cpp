#include "pathground/roads/osm.h"

#include "pathground/core/text.h"
#include "pathground/roads/tags.h"

namespace pathground {

bool is_from_osm(const Feature& feature) {
    const auto keys = {"osm_id", "osm_way_id", "@id", "osmid"};
    return std::any_of(keys.begin(), keys.end(),
                       [&](const char* key) { return feature.property(key) != nullptr; }) ||
           feature.id.starts_with("way/") || feature.id.starts_with("relation/");
}

std::string highway_of(const Feature& feature) {
    if (feature.property("highway") != nullptr || !is_from_osm(feature))
        return folded(feature.text("highway"));
    const std::string kind = folded(feature.text("fclass"));
    return kind.starts_with("track_grade") ? "track" : kind;
}

bool is_no_ground_road(const Feature& feature) {
    const auto value = [&](const char* key) { return folded(feature.text(key)); };
    const auto has = [&](const char* key) { return feature.property(key) != nullptr; };
    if (!has("highway")) {
        const auto others = {"waterway", "railway",  "barrier",  "aerialway", "aeroway",
                             "power",    "building", "boundary", "natural",   "man_made",
                             "leisure",  "landuse",  "amenity",  "piste:type"};
        return value("route") == "ferry" || std::any_of(others.begin(), others.end(), has);
    }
    if (as_flag(value("area")).value_or(false) || value("type") == "route" ||
        feature.id.starts_with("relation/"))
        return true;

    const std::string location = value("location"), parking = value("parking");
    if ((has("indoor") && as_flag(value("indoor")).value_or(true)) || location == "roof" ||
        location == "rooftop" || location == "indoor" || parking == "rooftop" || parking == "multi-storey")
        return true;
    const bool is_span =
        is_bridge(value("bridge")).value_or(false) || is_tunnel(value("tunnel")).value_or(false);
    return !is_span && location == "underground";
}

}  // namespace pathground
