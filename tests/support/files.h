#pragma once

#include <map>

#include "pathground/bake/bake.h"
#include "pathground/core/json.h"
#include "pathground/system/posix.h"
#include "support/ground.h"

/// Files and processes, for tests. Rasters go through GDAL's own reader and writer, and not pathground's.
namespace pathground::test {

struct Outcome {
    int code = 0;  ///< 128 and the signal, if one ended it.
    std::string out, err;
};

/// A new, empty working folder, for as long as it lives.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

private:
    Path before_, root_;
};

/// Runs a shell command line, with the built programs on its PATH.
Outcome shell(const std::string& command);
inline Outcome run(const std::string& arguments) { return shell("pathground " + arguments); }
/// Runs pathground, and throws with its messages unless it exits with 0.
Outcome succeed(const std::string& arguments);

void write_file(const Path& path, std::string_view contents);
std::string read_file(const Path& path);
Json read_json(const Path& path);

/// Every file under the working folder, hidden ones too, with its contents.
std::map<std::string, std::string> snapshot();

struct Raster {
    Heights samples;
    std::string type = "Float32";
    std::optional<std::array<double, 6>> transform;
    std::string crs;
    std::optional<double> no_data;
    double scale = 1, offset = 0;
    std::string unit;
    std::string compression, description;  ///< Only read.
};

/// A north-up GeoTIFF's transform on which texel (col, row) is at (col * cell, (rows - 1 - row) * cell).
std::array<double, 6> north_up(int rows, double cell = 1);

/// Samples `surface` at each texel's place under `north_up`.
Raster raster_of(int cols, int rows, const Surface& surface, double cell = 1);

/// The same heights as samples of another GDAL type.
Raster stored_as(Raster raster, const std::string& type, double scale, double offset = 0);

void write_raster(const Path& path, const Raster& raster, const std::vector<std::string>& options = {},
                  const char* driver = "GTiff");
Raster read_raster(const Path& path, int band = 1);

/// The sample under a place in the raster's own coordinates.
double sample_at(const Raster& raster, Vec2 place);

/// Whether the samples are equal, with NaN equal to NaN.
bool same(const Heights& a, const Heights& b);

void write_raw16(const Path& path, const Heights& samples, bool big_endian = false);
Heights read_raw16(const Path& path, int cols, bool big_endian = false);

/// A request with default settings.
BakeRequest request_for(const Path& input, const Path& roads, const Path& output);

/// Gentle hills round 50 m.
inline double hills(Vec2 p) {
    return 50 + 6 * std::sin(p.x / 31) * std::cos(p.y / 43) + 0.04 * p.x + std::sin((p.x + 2 * p.y) / 11);
}

/// Makes in.tif, of hills, and roads.json with a road, and a trail that crosses it.
void write_small_world(int cols = 100, int rows = 80);

/// Makes in.tif at 15 E, 47 N, and roads.geojson with one track on it in longitude and latitude.
void write_world_on_the_globe();

void edit_in_place(const Path& path, const std::function<void(Heights&)>& edit);

Path fixture(const Path& name);

}  // namespace pathground::test
