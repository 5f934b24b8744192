#include "pathground/readers/opendrive.h"

#include <cpl_minixml.h>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/gdal.h"

namespace pathground {
namespace {

using Xml = const CPLXMLNode*;

/// The elements of a name that lie directly in `parent`, which may be null.
std::vector<Xml> children(Xml parent, const char* name) {
    std::vector<Xml> found;
    for (Xml node = parent != nullptr ? parent->psChild : nullptr; node != nullptr; node = node->psNext)
        if (node->eType == CXT_Element && EQUAL(node->pszValue, name)) found.push_back(node);
    return found;
}

Xml child(Xml parent, const char* name) {
    const std::vector<Xml> found = children(parent, name);
    return found.empty() ? nullptr : found[0];
}

double attribute(Xml element, const std::string& name, const char* fallback = "") {
    const char* text = CPLGetXMLValue(element, name.c_str(), fallback);
    const auto number = parse_number(text);
    if (!number || std::abs(*number) > limits::coordinate)
        fail("a <{}> has {} for its {}; give a number within {:g} of 0", printable(element->pszValue),
             in_quotes(text), name, limits::coordinate);
    return *number;
}

Cubic cubic_in(Xml element, const std::string& suffix = "") {
    return {{attribute(element, "a" + suffix), attribute(element, "b" + suffix, "0"),
             attribute(element, "c" + suffix, "0"), attribute(element, "d" + suffix, "0")}};
}

Cubics cubics_in(Xml parent, const char* name, const char* start = "s") {
    Cubics cubics;
    for (const Xml element : children(parent, name)) cubics[attribute(element, start)] = cubic_in(element);
    return cubics;
}

PlanGeometry geometry_in(Xml element) {
    PlanGeometry geometry{
        .start = {{attribute(element, "x"), attribute(element, "y")}, attribute(element, "hdg")},
        .length = attribute(element, "length")};
    if (const Xml arc = child(element, "arc")) {
        geometry.first_curvature = geometry.last_curvature = attribute(arc, "curvature");
    } else if (const Xml spiral = child(element, "spiral")) {
        geometry.first_curvature = attribute(spiral, "curvStart");
        geometry.last_curvature = attribute(spiral, "curvEnd");
    } else if (const Xml poly3 = child(element, "poly3")) {
        geometry.kind = PlanGeometry::Kind::poly3;
        geometry.v = cubic_in(poly3);
    } else if (const Xml curve = child(element, "paramPoly3")) {
        geometry.kind = PlanGeometry::Kind::param_poly3;
        geometry.u = cubic_in(curve, "U");
        geometry.v = cubic_in(curve, "V");
        if (folded(CPLGetXMLValue(curve, "pRange", "")) == "arclength")
            geometry.last_parameter = geometry.length;
    } else if (child(element, "line") == nullptr) {
        fail("a <geometry> is no line, arc, spiral, poly3 or paramPoly3");
    }
    return geometry;
}

std::vector<DriveLane> lanes_in(Xml side) {
    std::map<double, DriveLane> outward;
    for (const Xml lane : children(side, "lane")) {
        const std::string type = folded(CPLGetXMLValue(lane, "type", ""));
        outward[std::abs(attribute(lane, "id"))] = {type != "none" && type != "border",
                                                    cubics_in(lane, "width", "sOffset"),
                                                    cubics_in(lane, "border", "sOffset")};
    }
    if (outward.size() > limits::lanes)
        fail(ErrorCode::over_limit, "it has more than the limit of {} lanes on a side", limits::lanes);
    std::vector<DriveLane> lanes;
    for (auto& entry : outward) lanes.push_back(std::move(entry.second));
    return lanes;
}

void read_drive_road(Xml element, DriveRoad& road) {
    road.length = attribute(element, "length");
    for (const Xml piece : children(child(element, "planView"), "geometry"))
        if (const PlanGeometry geometry = geometry_in(piece); geometry.length > 1e-9)
            road.geometries[attribute(piece, "s")] = geometry;
    road.elevation = cubics_in(child(element, "elevationProfile"), "elevation");
    road.superelevation = cubics_in(child(element, "lateralProfile"), "superelevation");
    const Xml lanes = child(element, "lanes");
    road.lane_offset = cubics_in(lanes, "laneOffset");
    for (const Xml section : children(lanes, "laneSection")) {
        const double start = attribute(section, "s");
        LaneSection sides{lanes_in(child(section, "left")), lanes_in(child(section, "right"))};
        // A section for one side leaves the other as it was.
        const bool is_one_sided = folded(CPLGetXMLValue(section, "singleSide", "")) == "true";
        for (size_t side = 0; side < 2 && is_one_sided && !road.lane_sections.empty(); ++side) {
            if (!sides[side].empty()) continue;
            const auto& [earlier_start, earlier] = *road.lane_sections.rbegin();
            for (const DriveLane& lane : earlier[side]) {
                DriveLane& kept = sides[side].emplace_back(DriveLane{lane.is_paved});
                for (const auto& [s, width] : lane.widths) kept.widths[s + earlier_start - start] = width;
                for (const auto& [s, edge] : lane.borders) kept.borders[s + earlier_start - start] = edge;
            }
        }
        road.lane_sections[start] = std::move(sides);
    }
    for (const auto& [name, role] : {std::pair{"bridge", Role::bridge}, {"tunnel", Role::tunnel}})
        for (const Xml span : children(child(element, "objects"), name))
            road.spans.push_back(
                {attribute(span, "s"), attribute(span, "s") + attribute(span, "length"), role});
}

/// Without the terms that would have PROJ open a file. They concern only heights, or a datum's shift.
std::string crs_in(Xml header) {
    const std::string_view text = trimmed(CPLGetXMLValue(header, "geoReference", ""));
    if (!text.starts_with('+')) return std::string(text);
    std::string crs;
    for (const std::string_view term : split(text, " \t\r\n"))
        if (!term.starts_with("+geoidgrids") && !term.starts_with("+nadgrids") &&
            !term.starts_with("+vunits"))
            crs += std::string(term) + ' ';
    // Several editors give just the origin of a local grid.
    const bool names_projection =
        crs.find("+proj") != std::string::npos || crs.find("+init") != std::string::npos;
    return names_projection ? crs : "+proj=tmerc +datum=WGS84 " + crs;
}

}  // namespace

OpenDrive parse_opendrive(const std::string& text) {
    const GdalScope gdal;
    const CPLXMLTreeCloser document(CPLParseXMLString(text.c_str()));
    const Xml root = document && !gdal.failed() ? CPLGetXMLNode(document.get(), "=OpenDRIVE") : nullptr;
    if (root == nullptr)
        fail("it cannot be read as OpenDRIVE ({}); if it is cut short or damaged, export it again",
             gdal.failed() ? gdal.reason() : "it has no <OpenDRIVE>");
    OpenDrive file;
    if (const Xml header = child(root, "header")) {
        file.crs = crs_in(header);
        if (const Xml offset = child(header, "offset")) {
            file.offset = {{attribute(offset, "x", "0"), attribute(offset, "y", "0")},
                           attribute(offset, "hdg", "0")};
            file.height_offset = attribute(offset, "z", "0");
        }
    }
    for (const Xml element : children(root, "road")) {
        DriveRoad& road = file.roads.emplace_back(DriveRoad{CPLGetXMLValue(element, "id", "")});
        within("road " + in_quotes(road.id), [&] { read_drive_road(element, road); });
    }
    return file;
}

}  // namespace pathground
