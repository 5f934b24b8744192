#include "support/files.h"

#include <fstream>
#include <random>
#include <sstream>

#include <fmt/format.h>
#include <gdal_priv.h>
#include <sys/wait.h>

namespace pathground::test {

namespace fs = std::filesystem;

Scratch::Scratch()
    : before_(fs::current_path()),
      root_(fs::temp_directory_path() / fmt::format("pathground-test-{:x}", std::random_device()())) {
    fs::create_directories(root_ / "work");
    fs::current_path(root_ / "work");
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::current_path(before_, ignored);
    fs::remove_all(root_, ignored);
}

Outcome shell(const std::string& command) {
    const int status = std::system(
        fmt::format("PATH='{}':$PATH; exec >../out 2>../err; {}", PATHGROUND_BUILD_DIR, command).c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file("../out"),
            read_file("../err")};
}

Outcome succeed(const std::string& arguments) {
    Outcome outcome = run(arguments);
    if (outcome.code != 0)
        throw std::runtime_error(
            fmt::format("pathground {} gave {}: {}{}", arguments, outcome.code, outcome.out, outcome.err));
    return outcome;
}

void write_file(const Path& path, std::string_view contents) {
    std::ofstream(path, std::ios::binary) << contents;
}

std::string read_file(const Path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("there is no " + path.string());
    std::ostringstream contents;
    contents << file.rdbuf();
    return contents.str();
}

Json read_json(const Path& path) { return Json::parse(read_file(path)); }

std::map<std::string, std::string> snapshot() {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator("."))
        files[entry.path().lexically_normal().string()] =
            entry.is_regular_file() ? read_file(entry.path()) : "";
    return files;
}

std::array<double, 6> north_up(int rows, double cell) {
    return {-cell / 2, cell, 0, (rows - 0.5) * cell, 0, -cell};
}

Raster raster_of(int cols, int rows, const Surface& surface, double cell) {
    const Heights samples = make_ground({cols, rows, {cell, cell}}, [&](Vec2 p) {
        return surface({p.x, (rows - 1) * cell - p.y});
    });
    return {samples, "Float32", north_up(rows, cell)};
}

void write_raster(const Path& path, const Raster& raster, const std::vector<std::string>& options,
                  const char* driver) {
    GDALAllRegister();
    const Window& size = raster.samples.window;
    const GDALDatasetUniquePtr memory(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
        "", size.width, size.height, 1, GDALGetDataTypeByName(raster.type.c_str()), nullptr));
    if (auto transform = raster.transform) GDALSetGeoTransform(memory.get(), transform->data());
    OGRSpatialReference crs;
    if (!raster.crs.empty() && crs.SetFromUserInput(raster.crs.c_str()) == OGRERR_NONE)
        memory->SetSpatialRef(&crs);
    GDALRasterBand& band = *memory->GetRasterBand(1);
    if (raster.no_data) band.SetNoDataValue(*raster.no_data);
    if (raster.scale != 1) band.SetScale(raster.scale);
    if (raster.offset != 0) band.SetOffset(raster.offset);
    if (!raster.unit.empty()) band.SetUnitType(raster.unit.c_str());
    std::vector<double> values = raster.samples.values;
    CPLStringList list;
    for (const std::string& option : options) list.AddString(option.c_str());
    if (GDALRasterIO(&band, GF_Write, 0, 0, size.width, size.height, values.data(), size.width, size.height,
                     GDT_Float64, 0, 0) != CE_None ||
        !GDALDatasetUniquePtr(GetGDALDriverManager()->GetDriverByName(driver)->CreateCopy(
            path.c_str(), memory.get(), FALSE, list.List(), nullptr, nullptr)))
        throw std::runtime_error("cannot write " + path.string());
}

Raster read_raster(const Path& path, int band_number) {
    GDALAllRegister();
    const GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
    if (!dataset) throw std::runtime_error("cannot open " + path.string());
    GDALRasterBand& band = *dataset->GetRasterBand(band_number);
    const Window size{0, 0, band.GetXSize(), band.GetYSize()};
    Raster raster{Heights(size), GDALGetDataTypeName(band.GetRasterDataType())};
    if (GDALRasterIO(&band, GF_Read, 0, 0, size.width, size.height, raster.samples.values.data(), size.width,
                     size.height, GDT_Float64, 0, 0) != CE_None)
        throw std::runtime_error("cannot read " + path.string());
    if (GDALGetGeoTransform(dataset.get(), raster.transform.emplace().data()) != CE_None)
        raster.transform.reset();
    if (const OGRSpatialReference* crs = dataset->GetSpatialRef();
        crs != nullptr && crs->GetAuthorityCode(nullptr) != nullptr)
        raster.crs = fmt::format("EPSG:{}", crs->GetAuthorityCode(nullptr));
    int has_no_data = 0;
    if (const double value = band.GetNoDataValue(&has_no_data); has_no_data != 0) raster.no_data = value;
    raster.scale = band.GetScale();
    raster.offset = band.GetOffset();
    raster.unit = band.GetUnitType();
    raster.description = band.GetDescription();
    const char* compression = dataset->GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE");
    raster.compression = compression != nullptr ? compression : "NONE";
    return raster;
}

double sample_at(const Raster& raster, Vec2 place) {
    const auto t = raster.transform.value();
    const Vec2 texel = Affine{{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}}.solve(place);
    return raster.samples.values.at(raster.samples.window.index(floor_int(texel.x), floor_int(texel.y)));
}

bool same(const Heights& a, const Heights& b) {
    return std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(),
                      [](double x, double y) { return x == y || (!known(x) && !known(y)); });
}

void write_raw16(const Path& path, const Heights& samples, bool big_endian) {
    std::string bytes;
    for (const double sample : samples.values)
        for (const unsigned shift : {big_endian ? 8U : 0U, big_endian ? 0U : 8U})
            bytes += static_cast<char>(static_cast<unsigned>(std::lround(sample)) >> shift);
    write_file(path, bytes);
}

Heights read_raw16(const Path& path, int cols, bool big_endian) {
    const std::string bytes = read_file(path);
    Heights samples({0, 0, cols, static_cast<int>(bytes.size() / 2) / cols});
    for (size_t i = 0; i < samples.values.size(); ++i)
        samples.values[i] = static_cast<uint8_t>(bytes[2 * i + (big_endian ? 1 : 0)]) +
                            256 * static_cast<uint8_t>(bytes[2 * i + (big_endian ? 0 : 1)]);
    return samples;
}

BakeRequest request_for(const Path& input, const Path& roads, const Path& output) {
    return {input, output, {roads}};
}

void write_small_world(int cols, int rows) {
    write_raster("in.tif", raster_of(cols, rows, hills), {"TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=3"});
    write_file("roads.json",
               R"({"roads": [{"id": "main", "points": [[8, 20], [50, 42], [92, 50]], "spline": true},
                                           {"id": "path", "tier": "trail", "points": [[40, 8], [52, 72]]}]})");
}

Raster stored_as(Raster raster, const std::string& type, double scale, double offset) {
    raster.type = type;
    raster.scale = scale;
    raster.offset = offset;
    for (double& sample : raster.samples.values)
        sample = type.starts_with("Float") ? sample : std::round((sample - offset) / scale);
    return raster;
}

void write_world_on_the_globe() {
    Raster raster = raster_of(100, 80, hills, 2);
    raster.transform = {499900, 2, 0, 5205250, 0, -2};
    raster.crs = "EPSG:32633";
    write_raster("in.tif", raster);
    write_file(
        "roads.geojson",
        R"({"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {"highway": "track", "width": "6 m"},
        "geometry": {"type": "LineString", "coordinates": [[14.999, 47.0], [15.0, 47.0003], [15.001, 47.0001]]}}]})");
}

void edit_in_place(const Path& path, const std::function<void(Heights&)>& edit) {
    Raster raster = read_raster(path);
    edit(raster.samples);
    write_raster(path, raster);
}

Path fixture(const Path& name) { return Path(PATHGROUND_SOURCE_DIR) / "tests/fixtures" / name; }

}  // namespace pathground::test
