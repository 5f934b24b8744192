#include "pathground/readers/obj_statements.h"

#include <charconv>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/polygon.h"
#include "pathground/core/text.h"

// The OBJ libraries read a malformed number as 0 and cannot say on which line, so a damaged file would
// bake a spike into the ground. The four statements that matter are read here instead.
namespace pathground {
namespace {

using Words = std::vector<std::string_view>;

Vec3 read_vertex(const Words& words, const Frame& frame) {
    std::array<double, 3> values{};
    for (size_t i = 0; i < 3; ++i) {
        const auto value = i + 1 < words.size() ? parse_number(words[i + 1]) : std::nullopt;
        if (!value || std::abs(*value) > limits::coordinate)
            fail("a vertex needs three finite numbers; export the mesh again");
        values[i] = *value;
    }
    return user_to_plan(frame, Vec3{values[0], values[1], values[2]});
}

std::vector<uint32_t> read_face(const Words& words, size_t vertex_count) {
    std::vector<uint32_t> corners;
    const auto count = static_cast<int64_t>(vertex_count);
    for (size_t i = 1; i < words.size(); ++i) {
        const std::string_view word = words[i].substr(0, words[i].find('/'));
        int64_t index = 0;
        const char* end = std::from_chars(word.data(), word.data() + word.size(), index).ptr;
        if (end != word.data() + word.size() || index == 0 || index > count || index < -count)
            fail("a face names the vertex {}, but {} come before it; export the mesh again", in_quotes(word),
                 count);
        corners.push_back(static_cast<uint32_t>(index > 0 ? index - 1 : count + index));
    }
    if (corners.size() < 3) fail("a face has under three corners; if the file is cut short, export it again");
    return corners;
}

void add_face(std::vector<uint32_t> corners, const std::vector<Vec3>& at, std::vector<Triangle>& triangles) {
    Ring ring;
    for (const uint32_t corner : corners) ring.push_back(plan(at[corner]));
    if (corners.size() == 4) {
        // An engine may split a quad either way. The lower split keeps the promise for both.
        if (const auto hit = crossing(ring[0], ring[2], ring[1], ring[3])) {
            if (mix(at[corners[0]].z, at[corners[2]].z, (*hit)[0]) >
                mix(at[corners[1]].z, at[corners[3]].z, (*hit)[1]))
                std::rotate(corners.begin(), corners.begin() + 1, corners.end());
            ring.clear();
        }
    }
    if (const auto pieces = ring.size() > 3 ? triangulate(ring) : std::nullopt) {
        for (const auto& [a, b, c] : *pieces) triangles.push_back({corners[a], corners[b], corners[c]});
        return;
    }
    for (size_t i = 2; i < corners.size(); ++i) triangles.push_back({corners[0], corners[i - 1], corners[i]});
}

void read_statement(std::string_view line, const Frame& frame, Obj& obj) {
    const Words words = split(line.substr(0, line.find(" #")), " \t");
    if (words.empty()) return;
    const std::string keyword = folded(words[0]);
    if (keyword == "v") {
        if (obj.vertices.size() == limits::points)
            fail("it has more than the limit of {} vertices", limits::points);
        obj.vertices.push_back(read_vertex(words, frame));
    } else if (keyword == "f") {
        add_face(read_face(words, obj.vertices.size()), obj.vertices, obj.groups.back().triangles);
    } else if (keyword == "g" || keyword == "o" || keyword == "usemtl") {
        const ObjGroup& last = obj.groups.back();
        if (!last.triangles.empty()) obj.groups.push_back({last.name, last.object, last.material});
        ObjGroup& group = obj.groups.back();
        const std::string name(trimmed(trimmed(line).substr(words[0].size())));
        (keyword == "usemtl" ? group.material : group.name) = name;
        if (keyword == "o") group.object = name;
    }
}

/// Another program's OBJ has no mark at its end, so a cut shows only in a last line that has no line break
/// and could go on.
bool may_be_cut(std::string_view last_line, const Obj& obj) {
    const Words words = split(last_line, " \t");
    if (words.empty() || last_line.find('#') != std::string_view::npos) return false;
    if (folded(words[0]) != "f") return true;
    const auto is_longer = [&](std::string_view word) { return word.size() > words.back().size(); };
    if (std::all_of(words.begin() + 1, words.end() - 1, is_longer)) return true;
    const auto uses_last_vertex = [&](const Triangle& triangle) {
        return *std::max_element(triangle.begin(), triangle.end()) + 1 == obj.vertices.size();
    };
    return std::none_of(obj.groups.begin(), obj.groups.end(), [&](const ObjGroup& group) {
        return std::any_of(group.triangles.begin(), group.triangles.end(), uses_last_vertex);
    });
}

void require_whole(std::string_view text, const Obj& obj) {
    const std::string_view first_line = trimmed(text.substr(0, text.find_first_of("\r\n")));
    const bool stops_in_our_first_line =
        obj.vertices.empty() && !first_line.empty() && obj_first_line.starts_with(first_line);
    const bool is_ours = first_line == obj_first_line || stops_in_our_first_line;
    if (is_ours && text.rfind(obj_last_line) == std::string_view::npos)
        fail("it lacks the last line that its first line promises, so it is cut short; export it again");
    if (may_be_cut(text.substr(text.find_last_of("\r\n") + 1), obj))
        fail(
            "it stops in the middle of a line, so it may be cut short; if it is whole, end it with a line "
            "break");
}

}  // namespace

Obj read_obj_statements(std::string_view text, const Frame& frame) {
    Obj obj;
    std::string joined;
    size_t number = 0;
    for (size_t start = 0, end = 0; start < text.size();
         start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1)) {
        const auto* line_end =
            std::find_if(text.begin() + start, text.end(), [](char c) { return c == '\n' || c == '\r'; });
        end = static_cast<size_t>(line_end - text.begin());
        ++number;
        joined += text.substr(start, end - start);
        if (joined.ends_with('\\') && !joined.starts_with('#')) {
            joined.back() = ' ';
            continue;
        }
        try {
            read_statement(joined, frame, obj);
        } catch (const Error& error) {
            fail("line {}: {}", number, error.what());
        }
        joined.clear();
    }
    require_whole(text, obj);
    return obj;
}

}  // namespace pathground
