#pragma once

#include <map>

#include "pathground/core/json.h"
#include "pathground/roads/network.h"
#include "pathground/roads/settings.h"

/// What every road format is first read into: shapes with properties, in the file's own coordinates.
namespace pathground {

struct Feature {
    enum class Shape : uint8_t { empty, points, lines, sections, polygon };

    std::string id;
    Shape shape = Shape::empty;
    /// Each line or ring; all the points in one; or left and right of each section in turn. z may be unknown.
    std::vector<std::vector<Vec3>> parts;
    /// By folded key, without nulls.
    std::map<std::string, Json, std::less<>> properties;

    bool is_incomplete = false;  ///< The file lacks some of its points.
    /// What a point left out, which only the axes can give a meaning: its second number, or a null third.
    bool lacks_a_y = false, lacks_a_z = false;
    /// For each point of each part in turn, whether it has just two numbers. Empty if the format cannot say.
    std::vector<bool> is_two_numbers;
    /// For each point of a line in plain JSON, where any has one. A z may be unknown.
    std::vector<Handles> handles;

    size_t count_of_points() const;
    const Json* property(std::string_view key) const;
    /// Empty if the property is missing.
    std::string text(std::string_view key) const;
    void set(std::string_view key, Json value);
    /// Takes the id from the properties if they have one, else keeps its own, else numbers it.
    void choose_id(size_t index);
};

struct FeatureFile {
    std::string name, layer;
    std::vector<Feature> features;
    std::string crs;                ///< What the file declares, if anything.
    bool has_nameless_crs = false;  ///< It declares one only by a link.
    bool is_plain = false;   ///< pathground's own JSON: in user coordinates, and strict about what it says.
    double length_unit = 1;  ///< Metres in the unit of its widths and radii.
    std::optional<double> height_unit;  ///< Metres in that of its heights. Else the map's.
};

/// Whether a table's cell, or a JSON text, stands for no value.
bool is_empty_cell(std::string_view text);

/// A position is finite and within limits::coordinate, or it is an error. Its z may be unknown.
Vec3 checked_position(Vec3 position);

}  // namespace pathground
