#pragma once

#include "pathground/roads/feature.h"

class OGRFeature;

namespace pathground {

/// Gives a feature the fields of one of GDAL's, under the names and in the forms that they had before a
/// format or a conversion changed them.
void read_fields(const OGRFeature& source, Feature& feature);

}  // namespace pathground
