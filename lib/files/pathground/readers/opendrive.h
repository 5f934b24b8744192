#pragma once

#include <map>
#include <string>
#include <vector>

#include "pathground/core/footprint.h"
#include "pathground/readers/reference_line.h"

/// What an OpenDRIVE file says of its roads' surfaces. Each map is by the metres at which an entry starts.
namespace pathground {

using Cubics = std::map<double, Cubic>;

struct DriveLane {
    bool is_paved = true;
    Cubics widths;
    Cubics borders;  ///< Its outer edge from the centre lane, if it has no widths.
};

/// Left and then right, each outward from the centre.
using LaneSection = std::array<std::vector<DriveLane>, 2>;

struct DriveSpan {
    double from = 0, to = 0;
    Role role = Role::bridge;
};

struct DriveRoad {
    std::string id;
    double length = 0;
    std::map<double, PlanGeometry> geometries;
    Cubics elevation, superelevation, lane_offset;
    std::map<double, LaneSection> lane_sections;
    std::vector<DriveSpan> spans;
};

struct OpenDrive {
    std::string crs;  ///< A PROJ string or WKT, if it has one.
    Pose offset;      ///< Of its coordinates in that CRS.
    double height_offset = 0;
    std::vector<DriveRoad> roads;
};

OpenDrive parse_opendrive(const std::string& text);

}  // namespace pathground
