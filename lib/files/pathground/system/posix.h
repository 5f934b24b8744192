#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "pathground/core/hash.h"
#include "pathground/options.h"

/// Everything that pathground needs of POSIX. A port replaces system.cpp and nothing else.
namespace pathground {

/// An open file or folder. Every failure is an Error that gives the system's reason.
class File {
public:
    static File read(const Path& path);
    /// Opens for reading and writing, creating the file if need be. It follows no symbolic link.
    static File write(const Path& path);

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    uint64_t size() const;
    /// Fills `into`, or fails as cut short. Any number of threads may read at once.
    void read_at(uint64_t offset, std::span<std::byte> into) const;
    Bytes read_at(uint64_t offset, uint64_t count) const;
    /// Long runs of writes are sent on to the disk as they come, so that `sync` has little left to wait for.
    void write_at(uint64_t offset, ByteView bytes);
    void append(ByteView bytes) { write_at(size(), bytes); }
    void truncate(uint64_t size);
    void sync() const;

    enum class Lock { shared, exclusive };
    /// Waits for an advisory lock, which lasts until the file is closed or the process dies.
    void lock(Lock kind) const;
    /// Whether the path that was opened still leads to this file.
    bool is_at_its_path() const;

private:
    File(Path path, int flags);
    void check(bool succeeded, const char* action) const;

    Path path_;
    int descriptor_ = -1;
    uint64_t unflushed_ = 0;
};

/// Matches a shell pattern, in any letter case.
bool matches_pattern(std::string_view pattern, std::string_view text);

/// Text in another encoding, such as "UTF-16LE", as UTF-8. It fails if the text is not in that encoding.
std::string to_utf8(std::string_view text, const char* encoding);

bool stderr_is_terminal();

/// From now on Ctrl-C, SIGTERM and SIGHUP call `clean_up` on a thread of their own, and then end the process.
/// Call it before any other thread starts.
void handle_interrupts(std::function<void()> clean_up);

/// Tells the allocator to keep freed tiles for reuse instead of returning each to the system.
void keep_freed_memory();

}  // namespace pathground
