#include "pathground/system/posix.h"

#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <iconv.h>

#include "pathground/core/fail.h"

namespace pathground {

File::File(Path path, int flags) : path_(std::move(path)) {
    // O_NONBLOCK: opening a pipe by mistake must not wait for a writer.
    descriptor_ = ::open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666);
    check(descriptor_ >= 0, (flags & O_CREAT) != 0 ? "write" : "open");
}

File File::read(const Path& path) { return {path, O_RDONLY}; }
File File::write(const Path& path) { return {path, O_RDWR | O_CREAT | O_NOFOLLOW}; }

File::File(File&& other) noexcept { *this = std::move(other); }

File& File::operator=(File&& other) noexcept {
    std::swap(path_, other.path_);
    std::swap(descriptor_, other.descriptor_);
    std::swap(unflushed_, other.unflushed_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void File::check(bool succeeded, const char* action) const {
    if (!succeeded)
        fail(ErrorCode::system, "cannot {} {}: {}", action, path_.string(),
             std::generic_category().message(errno));
}

uint64_t File::size() const {
    struct stat status {};
    check(::fstat(descriptor_, &status) == 0, "read");
    return static_cast<uint64_t>(status.st_size);
}

void File::read_at(uint64_t offset, std::span<std::byte> into) const {
    while (!into.empty()) {
        const ssize_t count = ::pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        check(count >= 0, "read");
        if (count == 0) fail("{} is cut short; copy or export it again", path_.string());
        into = into.subspan(static_cast<size_t>(count));
        offset += static_cast<uint64_t>(count);
    }
}

Bytes File::read_at(uint64_t offset, uint64_t count) const {
    if (count > size()) fail("{} is cut short; copy or export it again", path_.string());
    Bytes bytes(count);
    read_at(offset, bytes);
    return bytes;
}

void File::write_at(uint64_t offset, ByteView bytes) {
    unflushed_ += bytes.size();
    while (!bytes.empty()) {
        const ssize_t count = ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        check(count >= 0, "write");
        bytes = bytes.subspan(static_cast<size_t>(count));
        offset += static_cast<uint64_t>(count);
    }
#ifdef __linux__
    constexpr uint64_t flush_every = 4U << 20U;
    if (unflushed_ >= flush_every) {
        unflushed_ = 0;
        ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
#endif
}

void File::truncate(uint64_t size) {
    check(::ftruncate(descriptor_, static_cast<off_t>(size)) == 0, "write");
}

void File::sync() const {
    // Some network file systems cannot sync a folder, and say so with EINVAL.
    check(::fsync(descriptor_) == 0 || errno == EINVAL, "write");
}

void File::lock(Lock kind) const {
    while (::flock(descriptor_, kind == Lock::shared ? LOCK_SH : LOCK_EX) != 0) check(errno == EINTR, "lock");
}

bool File::is_at_its_path() const {
    struct stat open {};
    struct stat named {};
    return ::fstat(descriptor_, &open) == 0 && ::stat(path_.c_str(), &named) == 0 &&
           open.st_dev == named.st_dev && open.st_ino == named.st_ino;
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
    return ::fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), FNM_CASEFOLD) == 0;
}

std::string to_utf8(std::string_view text, const char* encoding) {
    std::string result(2 * text.size(), '\0');
    char *from = const_cast<char*>(text.data()), *to = result.data();
    size_t from_left = text.size(), to_left = result.size();
    const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(
        ::iconv_open("UTF-8", encoding), ::iconv_close);
    if (::iconv(converter.get(), &from, &from_left, &to, &to_left) == SIZE_MAX)
        fail("its {} text is broken at byte {}; save it again", encoding, text.size() - from_left);
    result.resize(result.size() - to_left);
    return result;
}

bool stderr_is_terminal() { return ::isatty(STDERR_FILENO) == 1; }

void handle_interrupts(std::function<void()> clean_up) {
    std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, as a full disk does.
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction current {};
        ::sigaction(number, nullptr, &current);
        if (current.sa_handler != SIG_IGN) sigaddset(&signals, number);  // nohup keeps its meaning
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals, clean_up = std::move(clean_up)] {
        int number = 0;
        sigwait(&signals, &number);
        clean_up();
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
}

void keep_freed_memory() {
#ifdef __GLIBC__
    // The values that glibc would work its way up to. Below them, each stage of a large design pays again to
    // fault in the memory that the last one freed.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

}  // namespace pathground
