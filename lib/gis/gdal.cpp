#include "pathground/gis/gdal.h"

#include <mutex>

#include <cpl_http.h>
#include <gdal_frmts.h>
#include <ogrsf_frmts.h>

#include "pathground/core/error.h"
#include "pathground/core/files.h"
#include "pathground/core/text.h"
#include "pathground/gis/version.h"

namespace pathground {
namespace {

void CPL_STDCALL keep_failure(CPLErr severity, CPLErrorNum /*number*/, const char* message) {
    auto& failure = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
    // A TIFF that is cut through its tags opens with only a warning, and without its georeferencing.
    const bool is_failure =
        severity >= CE_Failure || std::string_view(message).find("IO error") != std::string_view::npos;
    if (is_failure && failure.empty()) failure = printable(trimmed(message));
}

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                            void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                            void* /*data*/) {
    auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("pathground opens no network connections");
    return result;
}

/// Registering all of GDAL's drivers would take longer than a small bake.
void register_drivers() {
    static std::once_flag once;
    std::call_once(once, [] {
        for (const auto add : {GDALRegister_GTiff, GDALRegister_AAIGrid, GDALRegister_SRTMHGT,
                               GDALRegister_ENVI, GDALRegister_EHdr, GDALRegister_PNG, RegisterOGRShape,
                               RegisterOGRGeoPackage, RegisterOGROSM, RegisterOGRGPX})
            add();
    });
}

}  // namespace

GdalScope::GdalScope() {
    CPLPushErrorHandlerEx(keep_failure, &failure_);
    CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
    const std::pair<const char*, const char*> options[] = {
        {"GDAL_NUM_THREADS", "1"},
        {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},  // Closes /vsicurl/ and its relatives.
        {"OSM_USE_CUSTOM_INDEXING", "NO"},           // Editors save nodes unsorted, with negative ids.
        {"OGR_SQLITE_LOAD_EXTENSIONS", ""}};
    for (const auto& [key, value] : options)
        options_.push_back(std::make_unique<CPLConfigOptionSetter>(key, value, false));
    register_drivers();
}

GdalScope::~GdalScope() {
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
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
        for (const std::string& spelling : {suffix, std::string(CPLString(suffix).toupper())})
            for (const Path& sidecar : {with_suffix(path, spelling), Path(path).replace_extension(spelling)})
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
