#include "pathground/raster/tiff_file.h"

#include <array>
#include <cstdio>
#include <cstring>

#include "pathground/core/fail.h"
#include "pathground/core/text.h"

namespace pathground {

TiffFile::TiffFile(File file, const char* mode) : file_(std::move(file)) { open(mode); }
TiffFile::TiffFile() { open("w"); }

TiffFile::~TiffFile() {
    if (tiff_ != nullptr) TIFFClose(tiff_);
}

uint64_t TiffFile::size() const { return file_ ? file_->size() : memory_.size(); }

void TiffFile::check(bool succeeded) const {
    if (failure_) std::rethrow_exception(failure_);
    if (!succeeded)
        fail("libtiff gave up on it ({}); if it is damaged, export it again", printable(message_));
}

/// An exception must not pass through libtiff, so it is kept for `check`.
template <class Work>
tmsize_t TiffFile::transfer(tmsize_t count, Work&& work) {
    try {
        work(static_cast<size_t>(count));
    } catch (const Error&) {
        if (!failure_) failure_ = std::current_exception();
        return -1;
    }
    position_ += static_cast<uint64_t>(count);
    return count;
}

void TiffFile::open(const char* mode) {
    const TIFFReadWriteProc read = [](thandle_t handle, void* data, tmsize_t wanted) {
        auto& self = *static_cast<TiffFile*>(handle);
        const uint64_t left = self.size() - std::min(self.size(), self.position_);
        return self.transfer(std::min(wanted, static_cast<tmsize_t>(left)), [&](size_t count) {
            if (self.file_) self.file_->read_at(self.position_, {static_cast<std::byte*>(data), count});
            if (!self.file_ && count > 0) std::memcpy(data, &self.memory_[self.position_], count);
        });
    };
    const TIFFReadWriteProc write = [](thandle_t handle, void* data, tmsize_t given) {
        auto& self = *static_cast<TiffFile*>(handle);
        return self.transfer(given, [&](size_t count) {
            if (self.file_)
                return self.file_->write_at(self.position_, {static_cast<std::byte*>(data), count});
            self.memory_.resize(std::max<size_t>(self.memory_.size(), self.position_ + count));
            std::memcpy(self.memory_.data() + self.position_, data, count);
        });
    };
    const TIFFSeekProc seek = [](thandle_t handle, toff_t offset, int whence) {
        auto& self = *static_cast<TiffFile*>(handle);
        return self.position_ = offset + (whence == SEEK_SET   ? 0
                                          : whence == SEEK_CUR ? self.position_
                                                               : self.size());
    };
    const TIFFErrorHandlerExtR keep = [](TIFF*, void* handle, const char*, const char* format,
                                         va_list arguments) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        static_cast<TiffFile*>(handle)->message_ = text.data();
        return 1;
    };
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep, this);
    tiff_ = TIFFClientOpenExt(
        "", mode, this, read, write, seek, [](thandle_t) { return 0; },
        [](thandle_t handle) { return static_cast<TiffFile*>(handle)->size(); }, nullptr, nullptr, options);
    TIFFOpenOptionsFree(options);
    if (tiff_ == nullptr) check(false);
}

}  // namespace pathground
