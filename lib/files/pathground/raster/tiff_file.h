#pragma once

#include <exception>
#include <string>

#include <tiffio.h>

#include "pathground/system/posix.h"

namespace pathground {

/// libtiff over a File or over memory, with its errors thrown instead of printed. One thread at a time.
class TiffFile {
public:
    /// `mode` is TIFFOpen's.
    TiffFile(File file, const char* mode);
    /// A new, empty TIFF in memory.
    TiffFile();
    ~TiffFile();
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return tiff_; }
    const File& file() const { return file_.value(); }
    const Bytes& memory() const { return memory_; }

    /// Throws what went wrong, unless `succeeded`.
    void check(bool succeeded) const;

    template <class T>
    T field(uint32_t tag, T otherwise = 0) const {
        TIFFGetField(tiff_, tag, &otherwise);
        return otherwise;
    }

private:
    void open(const char* mode);
    uint64_t size() const;
    template <class Work>
    tmsize_t transfer(tmsize_t count, Work&& work);

    std::optional<File> file_;
    Bytes memory_;
    uint64_t position_ = 0;
    TIFF* tiff_ = nullptr;
    std::exception_ptr failure_;
    std::string message_;
};

}  // namespace pathground
