#include "pathground/gis/gdal.h"

#include <mutex>

#include <cpl_http.h>
#include <gdal_frmts.h>
#include <ogrsf_frmts.h>

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/gis/version.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                            void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                            void* /*data*/) {
    auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("pathground opens no network connections");
    return result;
}

std::array<Path, 4> spellings_of(const Path& path, const std::string& extension) {
    const std::string loud = CPLString(extension).toupper();
    return {Path(path).replace_extension(extension), Path(path).replace_extension(loud),
            with_suffix(path, extension), with_suffix(path, loud)};
}

/// Registering all of GDAL's drivers would take longer than a small bake.
void register_drivers() {
    static std::once_flag once;
    std::call_once(once, [] {
        for (const auto add : {GDALRegister_GTiff, GDALRegister_AAIGrid, GDALRegister_SRTMHGT,
                               GDALRegister_ENVI, GDALRegister_EHdr, GDALRegister_PNG, GDALRegister_MEM,
                               RegisterOGRShape, RegisterOGRGeoPackage, RegisterOGRGPX})
            add();
    });
}

}  // namespace

void CPL_STDCALL GdalScope::keep(CPLErr severity, CPLErrorNum /*number*/, const char* message) {
    std::string& failure = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
    // A TIFF that is cut through its tags opens with only a warning, and without its georeferencing.
    const bool is_failure =
        severity >= CE_Failure || std::string_view(message).find("IO error") != std::string_view::npos;
    if (is_failure && failure.empty()) failure = printable(trimmed(message));
}

GdalScope::GdalScope() {
    CPLPushErrorHandlerEx(keep, &failure_);
    CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
    const std::pair<const char*, const char*> options[] = {
        {"CPL_DEBUG", "OFF"},
        {"GDAL_NUM_THREADS", "1"},
        {"GTIFF_REPORT_COMPD_CS", "YES"},            // Else a GeoTIFF 1.0 loses its vertical CRS.
        {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},  // Closes /vsicurl/ and its relatives.
        {"LIBKML_EXTERNAL_STYLE", "NO"},
        {"OGR_SQLITE_LOAD_EXTENSIONS", ""}};
    for (const auto& [key, value] : options)
        options_.push_back(std::make_unique<CPLConfigOptionSetter>(key, value, false));
    register_drivers();
}

GdalScope::~GdalScope() {
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
}

void register_other_drivers() {
    static std::once_flag once;
    std::call_once(once, GDALAllRegister);
}

Path sidecar_of(const Path& path, const std::string& extension) {
    for (const Path& candidate : spellings_of(path, extension))
        if (std::filesystem::is_regular_file(candidate)) return candidate;
    return {};
}

std::string gdal_path(const Path& path) {
    std::string name = std::filesystem::absolute(path).string();
    if (name.starts_with("/vsi")) fail("{}: GDAL's virtual paths are not read; copy the file here", name);
    return name;
}

GDALDatasetUniquePtr open_dataset(const Path& path, unsigned kind, std::vector<const char*> drivers,
                                  const std::vector<std::string>& sidecars) {
    CPLStringList siblings;
    siblings.AddString(path.filename().c_str());
    for (const std::string& suffix : sidecars)
        for (const Path& sidecar : spellings_of(path, suffix))
            if (std::filesystem::is_regular_file(sidecar)) siblings.AddString(sidecar.filename().c_str());
    drivers.push_back(nullptr);
    // The text reader of ASCII grids trips on a byte order mark, so such a file is opened past it.
    const File file = File::read(path);
    const bool has_bom =
        (kind & GDAL_OF_RASTER) != 0 && file.size() > 3 && without_bom(text_of(file.read_at(0, 3))).empty();
    const std::string name = (has_bom ? "/vsisubfile/3," : "") + gdal_path(path);
    return GDALDatasetUniquePtr(GDALDataset::Open(name.c_str(), kind | GDAL_OF_VERBOSE_ERROR, drivers.data(),
                                                  nullptr, siblings.List()));
}

std::string gdal_version() { return GDALVersionInfo("RELEASE_NAME"); }

}  // namespace pathground
