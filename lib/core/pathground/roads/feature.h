#pragma once

#include <map>

#include "pathground/core/json.h"
#include "pathground/roads/network.h"
#include "pathground/roads/options.h"

/// What every road format is first read into: shapes with properties, in the file's own coordinates.
namespace pathground {

struct Feature {
    enum class Shape : uint8_t { none, points, lines, sections, polygon };

    std::string id;
    Shape shape = Shape::none;
    /// Each line or ring; all the points in one; or left and right of each section in turn. z may be unknown.
    std::vector<std::vector<Vec3>> parts;
    /// By folded key, without nulls.
    std::map<std::string, Json, std::less<>> properties;

    bool is_incomplete = false;  ///< The file lacks some of its points.

    const Json* property(std::string_view key) const;
    /// Empty if the property is missing.
    std::string text(std::string_view key) const;
    void set(std::string_view key, Json value);
    /// Takes the id from the properties if they have one, else keeps its own, else numbers it.
    void choose_id(size_t index);
};

struct FeatureFile {
    std::string name;
    std::vector<Feature> features;
    std::string crs;         ///< What the file declares, if anything.
    bool is_plain = false;   ///< pathground's own JSON: in user coordinates, and strict about its keys.
    bool is_osm = false;     ///< Lines without a `highway` tag are rivers, fences and the like.
    double length_unit = 1;  ///< Metres in the unit that large widths and radii are in.
};

/// A position is finite and within limits::coordinate, or it is an error. Its z may be unknown.
Vec3 checked_position(Vec3 position);

}  // namespace pathground
