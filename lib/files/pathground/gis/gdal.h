#pragma once

#include <memory>
#include <string>
#include <vector>

#include <gdal_priv.h>

#include "pathground/system/posix.h"

namespace pathground {

/// While it lives, GDAL on this thread prints nothing, opens no network connection and starts no threads,
/// and its first failure is kept.
class GdalScope {
public:
    GdalScope();
    ~GdalScope();
    GdalScope(const GdalScope&) = delete;
    GdalScope& operator=(const GdalScope&) = delete;

    bool failed() const { return !failure_.empty(); }
    std::string reason() const { return failed() ? failure_ : "GDAL gave no reason"; }

private:
    static void CPL_STDCALL keep(CPLErr severity, CPLErrorNum number, const char* message);

    std::string failure_;
    std::vector<std::unique_ptr<CPLConfigOptionSetter>> options_;
};

/// Opens a local file with one of `drivers`, showing GDAL only the sidecars with the given suffixes
/// (".prj"). A driver list alone is not enough: an overview or mask beside the file may be a VRT that points
/// anywhere. Null if no driver takes the file. It needs a GdalScope.
GDALDatasetUniquePtr open_dataset(const Path& path, unsigned kind, std::vector<const char*> drivers,
                                  const std::vector<std::string>& sidecars);

/// A GdalScope registers only the usual drivers. This adds the rest, for a rarer format.
void register_other_drivers();

/// The file beside `path` with this extension, in lower or upper case. Empty if there is none.
Path sidecar_of(const Path& path, const std::string& extension);

/// The path as GDAL must be given it: absolute, so that it cannot read as a URL or a driver's prefix.
std::string gdal_path(const Path& path);

}  // namespace pathground
