#pragma once

#include <string>
#include <string_view>

#include "pathground/system/posix.h"

namespace pathground {

/// The extension in lower case, with its dot.
std::string extension_of(const Path& path);

/// `path` with `suffix` added to its name.
Path with_suffix(const Path& path, std::string_view suffix);

/// The absolute path with every link followed. The file need not exist.
Path resolved(const Path& path);

/// Whether two paths name one file, by any link or spelling.
bool same_file(const Path& a, const Path& b);

/// Fails unless `path` is a regular file with something in it.
void require_file(const Path& path);

/// A whole text file, without its byte order mark. It fails past limits::text_file_bytes.
std::string read_text(const Path& path);

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace pathground
