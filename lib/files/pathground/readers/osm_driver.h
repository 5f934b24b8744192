#pragma once

#include "pathground/gis/gdal.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// While it lives, GDAL's OpenStreetMap driver on this thread gives every way as a line, unless it is tagged
/// `area=yes`. Its own settings would take a circuit that is tagged `sport` for a polygon.
class OsmSettings {
public:
    OsmSettings();

private:
    CPLConfigOptionSetter config_, indexing_;
};

/// Turns closed ways that are pads or protected into polygons, and marks the ways that the driver gave
/// without some of their nodes. `gdal` must have kept the driver's debugging messages.
void finish_osm_ways(const GdalScope& gdal, FeatureFile& file);

}  // namespace pathground
