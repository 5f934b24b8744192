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

/// Whether two files hold the same bytes.
bool same_contents(const Path& a, const Path& b);

/// Fails unless `path` is a regular file with something in it.
void require_file(const Path& path);

/// Fails for a file that is marked read-only, as version control marks one that is not checked out. Renaming
/// another over it would succeed all the same.
void require_writable(const Path& path);

/// Whether a name matches one of some shell patterns, which are split by commas.
bool matches_any(std::string_view patterns, std::string_view name);

/// A whole file. It fails past limits::text_file_bytes.
std::string read_bytes(const Path& path);

/// A whole text file as UTF-8, without its byte order mark. It fails past limits::text_file_bytes.
std::string read_text(const Path& path);

}  // namespace pathground
