#include "pathground/readers/read_ogr.h"

#include <ogrsf_frmts.h>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/gis/gdal.h"
#include "pathground/readers/ogr_fields.h"
#include "pathground/roads/osm.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

using Shape = Feature::Shape;

struct OgrFormat {
    std::string_view extension;
    const char* driver;
    std::vector<std::string_view> layers;  // Empty: all.
};

const OgrFormat* ogr_format_of(const Path& path) {
    static const std::vector<OgrFormat> formats{{".gpkg", "GPKG", {}},
                                                {".shp", "ESRI Shapefile", {}},

                                                {".gpx", "GPX", {"routes", "tracks"}},
                                                {".zip", "ESRI Shapefile", {}},
                                                {".fgb", "FlatGeobuf", {}},
                                                {".kml", "LIBKML", {}},
                                                {".kmz", "LIBKML", {}},
                                                {".geojsonl", "GeoJSONSeq", {}},
                                                {".geojsons", "GeoJSONSeq", {}},
                                                {".geojsonseq", "GeoJSONSeq", {}},
                                                {".ndjson", "GeoJSONSeq", {}},
                                                {".jsonl", "GeoJSONSeq", {}}};
    for (const OgrFormat& format : formats)
        if (format.extension == extension_of(path)) return &format;
    return nullptr;
}

struct Reading {
    bool keep_heights = true, is_kml = false;
    double unit = 1;  // Metres in one of the layer's coordinates, at most.
    uint64_t points = 0;
};

Vec3 position_of(const OGRPoint& point, Reading& reading) {
    if (++reading.points > limits::points)
        fail(ErrorCode::over_limit,
             "it has more than the limit of {} points; cut it to the map with ogr2ogr -spat", limits::points);
    const bool has_height = reading.keep_heights && point.Is3D() != 0;
    return checked_position({point.getX(), point.getY(), has_height ? point.getZ() : unknown});
}

std::vector<Vec3> positions_of(const OGRSimpleCurve& line, Reading& reading) {
    std::vector<Vec3> positions;
    for (const OGRPoint& point : line) positions.push_back(position_of(point, reading));
    return positions;
}

/// Finds the widest step in degrees by which all of a geometry's arcs stay within 2 cm of their chords.
class ArcStepFinder : public OGRDefaultConstGeometryVisitor {
public:
    explicit ArcStepFinder(double unit) : unit_(unit) {}

    using OGRDefaultConstGeometryVisitor::visit;
    void visit(const OGRCircularString* arcs) override {
        // Half of it, since GDAL rounds the count of steps, and reprojecting stretches them.
        constexpr double sag = 0.01;
        for (int i = 0; i + 2 < arcs->getNumPoints(); i += 2) {
            double radius = 0, x = 0, y = 0, first = 0, middle = 0, last = 0;
            if (OGRGeometryFactory::GetCurveParameters(
                    arcs->getX(i), arcs->getY(i), arcs->getX(i + 1), arcs->getY(i + 1), arcs->getX(i + 2),
                    arcs->getY(i + 2), radius, x, y, first, middle, last) == 0)
                continue;
            step = std::min(step, degrees(std::sqrt(8 * sag / (radius * unit_))));
            turning += degrees(std::abs(last - first));
        }
    }

    double step = 4, turning = 0;

private:
    double unit_;
};

std::unique_ptr<OGRGeometry> straightened(const OGRGeometry& geometry, const Reading& reading) {
    ArcStepFinder finder(reading.unit);
    geometry.accept(&finder);
    if (finder.turning / finder.step > limits::points)
        fail(ErrorCode::over_limit, "its arcs need more than the limit of {} points; check their radii",
             limits::points);
    return std::unique_ptr<OGRGeometry>(geometry.getLinearGeometry(finder.step));
}

void add_geometry(const OGRGeometry& geometry, Feature feature, Reading& reading,
                  std::vector<Feature>& features) {
    if (geometry.hasCurveGeometry() != 0)
        return add_geometry(*straightened(geometry, reading), std::move(feature), reading, features);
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
    if (reading.is_kml) {
        // Its lines lie on the ground unless they say otherwise, whatever heights they hold.
        reading.keep_heights = folded(feature.text("altitudemode")) == "absolute";
    }
    feature.choose_id(file.features.size());
    within("road " + in_quotes(feature.id), [&] {
        if (const OGRGeometry* geometry = source.GetGeometryRef())
            add_geometry(*geometry, feature, reading, file.features);
        else
            file.features.push_back(feature);
    });
}

bool has_field(OGRLayer& layer, const char* name) { return layer.GetLayerDefn()->GetFieldIndex(name) >= 0; }

/// A GPX's routes and tracks, converted or not, count as one layer.
bool is_gpx_layer(OGRLayer& layer) {
    return (EQUAL(layer.GetName(), "routes") || EQUAL(layer.GetName(), "tracks")) &&
           has_field(layer, "link1_href");
}

/// GDAL makes these of OpenStreetMap's routes, which run over ways that its other layers hold already.
bool holds_osm_relations(OGRLayer& layer) {
    return (EQUAL(layer.GetName(), "multilinestrings") || EQUAL(layer.GetName(), "other_relations")) &&
           has_field(layer, "osm_id");
}

std::vector<OGRLayer*> chosen_layers(const std::vector<OGRLayer*>& all, const OgrFormat& format,
                                     std::string_view patterns) {
    std::vector<OGRLayer*> layers;
    std::vector<std::string> names;
    for (OGRLayer* layer : all) {
        const bool is_listed = format.layers.empty() ||
                               std::count(format.layers.begin(), format.layers.end(), layer->GetName()) > 0;
        if (layer->GetGeomType() == wkbNone || !is_listed || holds_osm_relations(*layer)) continue;
        layers.push_back(layer);
        names.emplace_back(layer->GetName());
    }
    // The patterns hold for every file of a bake, so they leave one with nothing to pick from alone.
    if (patterns.empty() || layers.size() < 2) return layers;
    std::erase_if(layers, [&](OGRLayer* layer) { return !matches_any(patterns, layer->GetName()); });
    if (layers.empty())
        fail("no layer matches --layers {}; {}", in_quotes(patterns), suggestion(patterns, names));
    return layers;
}

/// GDAL reads a shapefile whose table is missing or cut as one with no attributes, and says nothing.
void require_whole_table(GDALDataset& dataset) {
    const CPLStringList files(dataset.GetFileList());
    for (int i = 0; i < files.size(); ++i)
        if (extension_of(files[i]) == ".dbf") return;
    fail("its table {} is missing or damaged; copy it with the .shp",
         Path(dataset.GetDescription()).replace_extension(".dbf").filename().string());
}

/// The files in a zip, as GDAL must be given them. It fails if they would unpack past the limit.
std::vector<std::string> files_in_zip(const Path& path) {
    const std::string root = "/vsizip/{" + gdal_path(path) + "}/";
    const CPLStringList names(VSIReadDirRecursive(root.c_str()));
    std::vector<std::string> files;
    uint64_t bytes = 0;
    for (int i = 0; i < names.size(); ++i) {
        VSIStatBufL status{};
        // macOS packs a file of attributes under each name.
        if (Path(names[i]).filename().string().starts_with("._") ||
            VSIStatL((root + names[i]).c_str(), &status) != 0)
            continue;
        files.push_back(root + names[i]);
        bytes += static_cast<uint64_t>(status.st_size);
        if (bytes > limits::unzipped_bytes)
            fail(ErrorCode::over_limit, "it unpacks to more than the limit of {} MB; unzip it first",
                 limits::unzipped_bytes >> 20U);
    }
    if (files.empty()) fail("it is no whole zip; if it is cut short or damaged, download it again");
    std::sort(files.begin(), files.end());
    return files;
}

/// One for each shapefile in a zip, and else just one. Null if it cannot be read.
std::vector<GDALDatasetUniquePtr> open_sources(const Path& path, const OgrFormat& format) {
    if (GDALGetDriverByName(format.driver) == nullptr) register_other_drivers();
    std::vector<GDALDatasetUniquePtr> datasets;
    const bool is_zip = format.extension == ".zip" || format.extension == ".kmz";
    const std::vector<std::string> packed = is_zip ? files_in_zip(path) : std::vector<std::string>{};
    if (format.extension != ".zip") {
        std::vector drivers{format.driver};
        // GDAL takes a sequence of one feature for GeoJSON.
        if (std::string_view(format.driver) == "GeoJSONSeq") drivers.push_back("GeoJSON");
        datasets.push_back(open_dataset(path, GDAL_OF_VECTOR, drivers, {".shx", ".dbf", ".prj", ".cpg"}));
        return datasets;
    }
    const std::array<const char*, 2> drivers{format.driver, nullptr};
    for (const std::string& name : packed)
        if (extension_of(name) == ".shp")
            datasets.emplace_back(
                GDALDataset::Open(name.c_str(), GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, drivers.data()));
    if (datasets.empty()) fail("it holds no shapefile; unzip it, and name the file of roads");
    return datasets;
}

FeatureFile read_layer(OGRLayer& layer, const Path& path, const OgrFormat& format, Reading& reading) {
    FeatureFile file;
    const std::string_view driver = format.driver;
    const bool is_gpx = is_gpx_layer(layer);
    reading.is_kml = driver == "LIBKML";
    // The folders of a KML only sort its lines, so they count as one layer.
    file.layer = is_gpx || reading.is_kml ? "tracks" : layer.GetName();
    // A sequence of GeoJSON names no CRS, so it is placed as GeoJSON is.
    const OGRSpatialReference* crs = driver == "GeoJSONSeq" ? nullptr : layer.GetSpatialRef();
    // A GeoPackage cannot leave its CRS out, and has placeholders instead.
    if (crs != nullptr && crs->IsLocal() == 0 && !folded(crs->GetName()).starts_with("undefined"))
        file.crs = to_wkt(crs);
    if (crs == nullptr && format.extension == ".shp") file.crs = crs_beside(path);
    if (reading.is_kml) file.height_unit = 1;
    constexpr double longest_degree = 111'700;
    reading.unit = file.crs.empty() ? 1 : units_of(file.crs).level.value_or(longest_degree);
    reading.keep_heights = !is_gpx;  // A receiver's heights are metres off.
    GIntBig count = 0;
    for (const OGRFeatureUniquePtr& feature : layer) {
        add_feature(*feature, layer, reading, file);
        ++count;
    }
    if (driver == "FlatGeobuf" && (count == 0 || count < layer.GetFeatureCount(FALSE)))
        fail("it holds no features, or fewer than it says; if it is cut short, export it again");
    return file;
}

}  // namespace

bool is_ogr_format(const Path& path) { return ogr_format_of(path) != nullptr; }

std::vector<FeatureFile> read_ogr_roads(const Path& path, std::string_view layers) {
    const OgrFormat& format = *ogr_format_of(path);
    const GdalScope gdal;
    const auto require = [&](bool sound) {
        if (!sound || gdal.failed())
            fail("it cannot be read as {} ({}); if it is cut short or damaged, export it again",
                 format.driver, gdal.reason());
    };
    const std::vector<GDALDatasetUniquePtr> datasets = open_sources(path, format);
    std::vector<OGRLayer*> all;
    for (const auto& dataset : datasets) {
        require(dataset != nullptr);
        if (std::string_view(format.driver) == "ESRI Shapefile") require_whole_table(*dataset);
        for (OGRLayer* layer : dataset->GetLayers()) all.push_back(layer);
    }
    std::vector<FeatureFile> files;
    Reading reading;
    for (OGRLayer* layer : chosen_layers(all, format, layers))
        files.push_back(read_layer(*layer, path, format, reading));
    require(true);
    return files;
}

}  // namespace pathground
