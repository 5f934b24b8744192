#include "pathground/readers/read_ogr.h"

#include <ogrsf_frmts.h>

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/gis/gdal.h"
#include "pathground/readers/ogr_fields.h"
#include "pathground/readers/osm_driver.h"

namespace pathground {
namespace {

using Shape = Feature::Shape;

struct OgrFormat {
    std::string_view extension;
    const char* driver;
    std::vector<std::string_view> layers;  // Empty: all.
};

const OgrFormat* format_of(const Path& path) {
    static const std::vector<OgrFormat> formats{{".gpkg", "GPKG", {}},
                                                {".shp", "ESRI Shapefile", {}},
                                                {".osm", "OSM", {"lines"}},
                                                {".pbf", "OSM", {"lines"}},
                                                {".gpx", "GPX", {"routes", "tracks"}}};
    for (const OgrFormat& format : formats)
        if (format.extension == extension_of(path)) return &format;
    return nullptr;
}

struct Reading {
    bool keep_heights = true;
    uint64_t points = 0;
};

Vec3 position_of(const OGRPoint& point, Reading& reading) {
    if (++reading.points > limits::points)
        fail("it has more than the limit of {} points; cut it to the map with ogr2ogr -spat", limits::points);
    const bool has_height = reading.keep_heights && point.Is3D() != 0;
    return checked_position({point.getX(), point.getY(), has_height ? point.getZ() : unknown});
}

std::vector<Vec3> positions_of(const OGRSimpleCurve& line, Reading& reading) {
    std::vector<Vec3> positions;
    for (const OGRPoint& point : line) positions.push_back(position_of(point, reading));
    return positions;
}

void add_geometry(const OGRGeometry& geometry, Feature feature, Reading& reading,
                  std::vector<Feature>& features) {
    if (geometry.hasCurveGeometry() != 0) {
        const std::unique_ptr<OGRGeometry> straightened(geometry.getLinearGeometry());
        return add_geometry(*straightened, std::move(feature), reading, features);
    }
    switch (geometry.IsEmpty() != 0 ? wkbNone : wkbFlatten(geometry.getGeometryType())) {
        case wkbPoint:
            feature.shape = Shape::points;
            feature.parts = {{position_of(*geometry.toPoint(), reading)}};
            break;
        case wkbLineString:
            feature.shape = Shape::lines;
            feature.parts = {positions_of(*geometry.toLineString(), reading)};
            break;
        case wkbMultiLineString:
            feature.shape = Shape::lines;
            for (const OGRLineString* line : *geometry.toMultiLineString())
                feature.parts.push_back(positions_of(*line, reading));
            break;
        case wkbPolygon:
            feature.shape = Shape::polygon;
            for (const OGRLinearRing* ring : *geometry.toPolygon())
                feature.parts.push_back(positions_of(*ring, reading));
            break;
        case wkbMultiPoint:
        case wkbMultiPolygon:
        case wkbGeometryCollection:
            for (const OGRGeometry* part : *geometry.toGeometryCollection())
                add_geometry(*part, feature, reading, features);
            return;
        default: break;
    }
    features.push_back(std::move(feature));
}

void add_feature(const OGRFeature& source, OGRLayer& layer, Reading& reading, FeatureFile& file) {
    Feature feature;
    // A GeoPackage makes a column of whole-number ids its key, which is then no field.
    if (folded(layer.GetFIDColumn()) == "id") feature.set("id", source.GetFID());
    read_fields(source, feature);
    // Most of a town's ways are buildings.
    const auto has = [&](const char* key) { return feature.property(key) != nullptr; };
    if (file.is_osm && has("building") && !has("highway") && !has("pad") && !has("protect")) return;
    feature.choose_id(file.features.size());
    within("road " + in_quotes(feature.id), [&] {
        if (const OGRGeometry* geometry = source.GetGeometryRef())
            add_geometry(*geometry, feature, reading, file.features);
        else
            file.features.push_back(feature);
    });
}

/// GDAL reads a shapefile whose table is missing or cut as one with no attributes, and says nothing.
void require_whole_table(const Path& path, GDALDataset& dataset) {
    const CPLStringList files(dataset.GetFileList());
    for (int i = 0; i < files.size(); ++i)
        if (extension_of(files[i]) == ".dbf") return;
    fail("its table {} is missing or damaged; copy it with the .shp",
         Path(path).replace_extension(".dbf").filename().string());
}

}  // namespace

bool is_ogr_format(const Path& path) { return format_of(path) != nullptr; }

std::vector<FeatureFile> read_ogr_roads(const Path& path) {
    const OgrFormat& format = *format_of(path);
    const std::string_view driver = format.driver;
    const GdalScope gdal(driver == "OSM" ? "OSM" : "OFF");
    const OsmSettings settings;
    const auto require = [&](bool sound) {
        if (!sound || gdal.failed())
            fail("it cannot be read as {} ({}); if it is cut short or damaged, export it again", driver,
                 gdal.reason());
    };
    const auto dataset =
        open_dataset(path, GDAL_OF_VECTOR, {format.driver}, {".shx", ".dbf", ".prj", ".cpg"});
    require(dataset != nullptr);
    if (format.extension == ".shp") require_whole_table(path, *dataset);

    std::map<const OGRLayer*, size_t> wanted;
    std::vector<FeatureFile> files;
    for (OGRLayer* layer : dataset->GetLayers()) {
        const auto& names = format.layers;
        if (layer->GetGeomType() == wkbNone ||
            (!names.empty() && std::find(names.begin(), names.end(), layer->GetName()) == names.end()))
            continue;
        wanted[layer] = files.size();
        FeatureFile& file = files.emplace_back();
        file.is_osm = driver == "OSM";
        const OGRSpatialReference* crs = layer->GetSpatialRef();
        // A GeoPackage cannot leave its CRS out, and has placeholders instead.
        if (crs != nullptr && crs->IsLocal() == 0 && !folded(crs->GetName()).starts_with("undefined"))
            file.crs = to_wkt(crs);
        if (crs == nullptr && format.extension == ".shp") file.crs = crs_beside(path);
    }
    if (driver == "OSM") dataset->ExecuteSQL("SET interest_layers = lines", nullptr, nullptr);

    Reading reading{driver != "GPX"};  // A receiver's heights are metres off.
    OGRLayer* layer = nullptr;
    while (const OGRFeatureUniquePtr feature{dataset->GetNextFeature(&layer, nullptr, nullptr, nullptr)})
        if (wanted.contains(layer)) add_feature(*feature, *layer, reading, files[wanted[layer]]);
    require(true);
    // A PBF that ends between two blocks looks whole, but ways come last in it.
    if (driver == "OSM" && reading.points == 0)
        fail("it holds no ways; if it is cut short, download it again");
    if (driver == "OSM") finish_osm_ways(gdal, files.at(0));
    return files;
}

}  // namespace pathground
