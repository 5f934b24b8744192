#pragma once

#include "pathground/graph/meetings.h"

namespace pathground {

/// The metres along a line of each of its points.
std::vector<double> distances_along(const std::vector<LinePoint>& points);
/// The points from one distance along a line to another.
std::vector<LinePoint> stretch(const Line& line, const std::vector<double>& along, double from, double to);
LinePoint point_along(const Line& line, const std::vector<double>& along, double metres);

/// Cuts the lines wherever they meet.
Graph cut_into_links(const std::vector<Line>& lines, const Meetings& meetings);

}  // namespace pathground
