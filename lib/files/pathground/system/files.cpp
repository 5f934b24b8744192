#include "pathground/system/files.h"

#include "pathground/core/fail.h"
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

void require_writable(const Path& path) {
    if (fs::exists(path) && (fs::status(path).permissions() & fs::perms::owner_write) == fs::perms::none)
        fail(ErrorCode::read_only, "{}: it is read-only; check it out, or make it writable", path.string());
}

bool matches_any(std::string_view patterns, std::string_view name) {
    const std::vector<std::string_view> each = split(patterns, ",");
    return std::any_of(each.begin(), each.end(),
                       [&](std::string_view pattern) { return matches_pattern(pattern, name); });
}

bool same_contents(const Path& a, const Path& b) {
    constexpr uint64_t piece = 1U << 20U;
    const File first = File::read(a), second = File::read(b);
    const uint64_t size = first.size();
    if (size != second.size()) return false;
    for (uint64_t offset = 0; offset < size; offset += piece)
        if (const uint64_t count = std::min(piece, size - offset);
            first.read_at(offset, count) != second.read_at(offset, count))
            return false;
    return true;
}

std::string read_bytes(const Path& path) {
    require_file(path);
    const File file = File::read(path);
    if (file.size() > limits::text_file_bytes)
        fail(ErrorCode::over_limit,
             "{}: the file is over the limit of {} MB; split it, or leave out what is not needed",
             path.string(), limits::text_file_bytes >> 20U);
    std::string text(file.size(), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(text)));
    return text;
}

std::string read_text(const Path& path) {
    std::string text = read_bytes(path);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        text = within(path.string(), [&] { return to_utf8(text, "UTF-16"); });
    text.erase(0, text.size() - without_bom(text).size());
    return text;
}

}  // namespace pathground
