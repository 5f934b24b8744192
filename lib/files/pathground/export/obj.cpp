#include "pathground/export/obj.h"

#include <utility>

#include <fmt/compile.h>

#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/readers/obj_statements.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

/// A user's own walls are left out, since they may reach into the ground.
std::span<const std::array<Vec3, 3>> kerb_faces(const Footprint& footprint) {
    return std::span(footprint.uprights)
        .first(footprint.origin == Origin::verge ? footprint.uprights.size() : 0);
}

}  // namespace

std::string group_name(const Footprint& footprint) {
    std::string name = printable(footprint.name.substr(0, 200));
    // In an OBJ a space starts another group, # a comment, and a backslash joins the next line.
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c == ' ' || c == '#' || c == '\\'; }, '_');
    const char* kind = footprint.role == Role::bridge   ? "bridge_"
                       : footprint.role == Role::tunnel ? "tunnel_"
                       : footprint.role == Role::water  ? "river_"
                                                        : "road_";
    return name.starts_with(kind) ? name : kind + name;
}

std::string mesh_material(const Footprint& footprint, bool is_patch) {
    if (footprint.origin == Origin::pad) return footprint.material + "_pad";
    return is_patch || footprint.origin == Origin::round_junction ? footprint.material + "_junction"
                                                                  : footprint.material;
}

void write_obj(const Path& path, std::span<const Footprint> footprints, const Frame& frame) {
    std::vector<size_t> firsts{1};
    for (const Footprint& footprint : footprints)
        firsts.push_back(firsts.back() + (is_shown(footprint.role)
                                              ? footprint.vertices.size() + 3 * kerb_faces(footprint).size()
                                              : 0));
    const bool turns_over = turns_faces_over(frame);
    File file = File::write(path);
    std::string pending = fmt::format("{}\n", obj_first_line);
    ordered_pipeline(footprints.size(), [&](size_t i) -> std::function<void()> {
        const Footprint& footprint = footprints[i];
        if (firsts[i] == firsts[i + 1]) return [] {};
        fmt::memory_buffer text;
        const auto out = fmt::appender(text);
        fmt::format_to(out, "g {}\nusemtl {}\n", group_name(footprint), footprint.material);
        const auto add_vertex = [&](Vec3 vertex) {
            const Vec3 p = plan_to_user(frame, vertex);
            fmt::format_to(out, FMT_COMPILE("v {} {} {}\n"), p.x, p.y, p.z);
        };
        const auto add_face = [&](size_t a, size_t b, size_t c) {
            fmt::format_to(out, FMT_COMPILE("f {} {} {}\n"), firsts[i] + a, firsts[i] + (turns_over ? c : b),
                           firsts[i] + (turns_over ? b : c));
        };
        std::for_each(footprint.vertices.begin(), footprint.vertices.end(), add_vertex);
        for (const auto& face : kerb_faces(footprint)) std::for_each(face.begin(), face.end(), add_vertex);
        for (const auto& [a, b, c] : footprint.triangles) add_face(a, b, c);
        for (size_t k = footprint.vertices.size(); k < firsts[i + 1] - firsts[i]; k += 3)
            add_face(k, k + 1, k + 2);
        return [&, group = fmt::to_string(text)] {
            pending += group;
            if (pending.size() > 1U << 20U) file.append(bytes_of(std::exchange(pending, {})));
        };
    });
    file.append(bytes_of(fmt::format("{}{}\n", pending, obj_last_line)));
}

}  // namespace pathground
