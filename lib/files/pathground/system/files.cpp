#include "pathground/system/files.h"

#include "pathground/core/error.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {

namespace fs = std::filesystem;

std::string extension_of(const Path& path) { return folded(path.extension().string()); }

Path with_suffix(const Path& path, std::string_view suffix) { return Path(path).concat(suffix); }

Path resolved(const Path& path) {
    Path result = fs::weakly_canonical(fs::absolute(path));
    // weakly_canonical stops at a link whose target does not exist yet.
    for (int hops = 0; hops < 40 && fs::is_symlink(result); ++hops)
        result = fs::weakly_canonical(result.parent_path() / fs::read_symlink(result));
    return result.has_filename() ? result : result.parent_path();
}

bool same_file(const Path& a, const Path& b) {
    std::error_code either_is_missing;
    return fs::equivalent(a, b, either_is_missing) || resolved(a) == resolved(b);
}

void require_file(const Path& path) {
    if (!fs::exists(path)) fail("{}: there is no such file; check the path", path.string());
    if (!fs::is_regular_file(path)) fail("{}: this is not a regular file; name a file", path.string());
    if (fs::file_size(path) == 0) fail("{}: the file is empty (0 bytes); export it again", path.string());
}

std::string read_text(const Path& path) {
    require_file(path);
    const File file = File::read(path);
    if (file.size() > limits::text_file_bytes)
        fail("{}: the file is over the limit of {} MB for text; split it, or leave out what is not needed",
             path.string(), limits::text_file_bytes >> 20U);
    std::string text(file.size(), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(text)));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        fail("{}: the file is UTF-16 text; save it as UTF-8", path.string());
    text.erase(0, text.size() - without_bom(text).size());
    return text;
}

}  // namespace pathground
