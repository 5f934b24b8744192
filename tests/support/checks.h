#pragma once

#include "support/catch.h"
#include "support/files.h"

namespace pathground::test {

/// Exits with 2, mentions each of `words`, and changes no file.
inline void require_refusal(const std::string& arguments, std::initializer_list<const char*> words) {
    CAPTURE(arguments);
    const auto before = snapshot();
    const Outcome outcome = run(arguments);
    CHECK(outcome.code == 2);
    for (const char* word : words) CHECK_THAT(outcome.err, mentions(word));
    CHECK((snapshot() == before));
}

inline void require_shell(const std::string& command) {
    const Outcome outcome = shell(command);
    CAPTURE(command, outcome.err);
    REQUIRE(outcome.code == 0);
}

/// Converts roads.geojson to FlatGeobuf, a sequence, KML, KMZ and a zipped shapefile.
inline void write_more_gis_roads() {
    require_shell(
        "for kind in fgb geojsonl kml kmz shp.zip; do ogr2ogr roads.$kind roads.geojson || exit; done; mv "
        "roads.shp.zip roads.zip");
}

/// Bakes, and returns the report.
inline Json report_of(const std::string& arguments) {
    succeed("conform " + arguments + " --report report.json");
    return read_json("report.json");
}

}  // namespace pathground::test
