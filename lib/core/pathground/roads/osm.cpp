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

bool is_roundabout(const Feature& feature) {
    const std::string junction = folded(feature.text("junction"));
    return junction == "roundabout" || junction == "circular";
}

bool is_drawn_backward(const Feature& feature) { return trimmed(feature.text("oneway")) == "-1"; }

bool is_one_way(const Feature& feature) {
    return is_drawn_backward(feature) || as_flag(folded(feature.text("oneway"))).value_or(false);
}

bool is_railway(const Feature& feature) {
    const std::string kind = folded(feature.text("railway"));
    const auto tracks = {"rail", "light_rail", "narrow_gauge", "tram", "subway", "preserved", "funicular"};
    return feature.shape == Feature::Shape::lines &&
           std::find(tracks.begin(), tracks.end(), kind) != tracks.end() &&
           !is_tunnel(folded(feature.text("tunnel"))).value_or(false);
}

}  // namespace pathground
