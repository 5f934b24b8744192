#include "pathground/roads/read_obj.h"

#include <charconv>
#include <map>
#include <numeric>
#include <unordered_map>

#include "pathground/core/error.h"
#include "pathground/core/limits.h"
#include "pathground/core/polygon.h"
#include "pathground/core/text.h"
#include "pathground/roads/feature.h"

// The OBJ libraries read a malformed number as 0 and cannot say on which line, so a damaged file would
// bake a spike into the ground. The four statements that matter are read here instead.
namespace pathground {
namespace {

using Words = std::vector<std::string_view>;

struct Group {
    std::string name, object, material;
    std::vector<Triangle> triangles;
};

struct Obj {
    std::vector<Vec3> vertices;
    std::vector<Group> groups{{}};
};

Vec3 read_vertex(const Words& words, const Frame& frame) {
    std::array<double, 3> values{};
    for (size_t i = 0; i < 3; ++i) {
        const auto value = i + 1 < words.size() ? parse_number(words[i + 1]) : std::nullopt;
        if (!value || std::abs(*value) > limits::coordinate)
            fail("a vertex needs three finite numbers; export the mesh again");
        values[i] = *value;
    }
    return frame.to_plan(user_to_map(frame.axes, {values[0], values[1], values[2]}));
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
    if (const auto pieces = ring.size() > 3 ? triangulate(std::array{ring}) : std::nullopt) {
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
        const Group& last = obj.groups.back();
        if (!last.triangles.empty()) obj.groups.push_back({last.name, last.object, last.material});
        Group& group = obj.groups.back();
        const std::string name(trimmed(trimmed(line).substr(words[0].size())));
        (keyword == "usemtl" ? group.material : group.name) = name;
        if (keyword == "o") group.object = name;
    }
}

Obj read_statements(std::string_view text, const Frame& frame) {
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
    return obj;
}

/// For each vertex, the lowest one within the same tenth of a millimetre.
std::vector<uint32_t> weld(const std::vector<Vec3>& vertices) {
    std::vector<std::pair<Vec3, uint32_t>> keyed;
    for (const Vec3& p : vertices)
        keyed.push_back({{std::round(p.x * 1e4), std::round(p.y * 1e4), std::round(p.z * 1e4)},
                         static_cast<uint32_t>(keyed.size())});
    std::sort(keyed.begin(), keyed.end(), [&](const auto& a, const auto& b) {
        return std::tie(a.first, vertices[a.second].z, a.second) <
               std::tie(b.first, vertices[b.second].z, b.second);
    });
    std::vector<uint32_t> welded(vertices.size());
    for (size_t i = 0, first = 0; i < keyed.size(); ++i) {
        if (keyed[i].first != keyed[first].first) first = i;
        welded[keyed[i].second] = keyed[first].second;
    }
    return welded;
}

bool is_wall(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = cross(b - a, c - a);
    return std::abs(normal.z) <= std::cos(radians(limits::bank)) * length(normal);
}

bool is_chosen(const Group& group, std::string_view patterns) {
    Words names = split(group.name, " \t");
    names.insert(names.end(), {group.name, group.object});
    for (const std::string_view pattern : split(patterns, ","))
        for (const std::string_view name : names)
            if (matches_pattern(pattern, name)) return true;
    return patterns.empty();
}

Footprint styled(const Group& group, Footprint footprint) {
    if (!group.name.empty()) footprint.name = group.name;
    const std::string name = folded(group.name), material = folded(group.material);
    footprint.role = name.starts_with("bridge")   ? Role::bridge
                     : name.starts_with("tunnel") ? Role::tunnel
                                                  : Role::ground;
    if (material == "asphalt" || material == "dirt") footprint.material = material;
    return footprint;
}

/// Marks the sides along which two groups on the ground meet. `origins` gives each vertex's welded id.
void mark_seams(std::vector<Footprint>& footprints, const std::vector<std::vector<uint32_t>>& origins) {
    struct Use {
        std::pair<uint32_t, uint32_t> side;
        uint32_t footprint;
        std::array<uint32_t, 2> own;
    };
    std::vector<Use> uses;
    for (uint32_t id = 0; id < footprints.size() && footprints.size() > 1; ++id)
        for (const Triangle& triangle : footprints[id].triangles)
            for (size_t k = 0; k < 3 && footprints[id].role == Role::ground; ++k) {
                const uint32_t a = triangle[k], b = triangle[(k + 1) % 3];
                uses.push_back({std::minmax(origins[id][a], origins[id][b]), id, {a, b}});
            }
    std::stable_sort(uses.begin(), uses.end(), [](const Use& a, const Use& b) { return a.side < b.side; });
    for (size_t i = 1; i < uses.size(); ++i)
        if (uses[i].side == uses[i - 1].side && uses[i].footprint != uses[i - 1].footprint)
            for (const Use& use : {uses[i - 1], uses[i]}) footprints[use.footprint].seams.push_back(use.own);
}

}  // namespace

std::vector<Footprint> parse_obj(std::string_view text, const Frame& frame, const Footprint& style,
                                 std::string_view groups) {
    const Obj obj = read_statements(text, frame);
    const std::vector<uint32_t> welded = weld(obj.vertices);
    std::vector<Footprint> footprints;
    std::vector<std::vector<uint32_t>> origins;
    std::vector<std::string> passed_over;
    for (const Group& group : obj.groups) {
        if (group.triangles.empty()) continue;
        if (!is_chosen(group, groups)) {
            if (passed_over.size() < 20) passed_over.push_back(group.name);
            continue;
        }
        Footprint footprint = styled(group, style);
        std::vector<uint32_t> origin;
        std::unordered_map<uint32_t, uint32_t> own;
        for (Triangle triangle : group.triangles) {
            for (uint32_t& corner : triangle) corner = welded[corner];
            if (is_wall(obj.vertices[triangle[0]], obj.vertices[triangle[1]], obj.vertices[triangle[2]]))
                continue;
            for (uint32_t& corner : triangle) {
                const auto [entry, is_new] = own.try_emplace(corner, static_cast<uint32_t>(origin.size()));
                if (is_new) {
                    origin.push_back(corner);
                    footprint.vertices.push_back(obj.vertices[corner]);
                }
                corner = entry->second;
            }
            footprint.add_triangle(triangle[0], triangle[1], triangle[2]);
        }
        if (footprint.triangles.empty()) continue;
        footprints.push_back(std::move(footprint));
        origins.push_back(std::move(origin));
    }
    if (footprints.empty() && !passed_over.empty())
        fail("no group with a level face matches --groups {}; {}", in_quotes(groups),
             suggestion(groups, passed_over));
    if (footprints.empty() && !obj.vertices.empty())
        fail("it has no face that is flatter than a wall; if its y axis is up, pass --axes unity or godot");
    if (footprints.empty() && !trimmed(text).starts_with('#'))
        fail("it holds no mesh; export it again as OBJ");
    mark_seams(footprints, origins);
    return footprints;
}

}  // namespace pathground
