#include "pathground/export/obj.h"

#include <utility>

#include <fmt/compile.h>

#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/readers/obj_statements.h"
#include "pathground/system/files.h"

namespace pathground {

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

void write_obj(const Path& path, std::span<const Footprint> footprints, const Frame& frame) {
    std::vector<size_t> firsts{1};
    for (const Footprint& footprint : footprints)
        firsts.push_back(firsts.back() + (is_shown(footprint.role) ? footprint.vertices.size() : 0));
    const bool turns_over = (frame.texel_to_map.determinant() < 0) != is_y_up(frame.axes);
    File file = File::write(path);
    std::string pending = fmt::format("{}\n", obj_first_line);
    ordered_pipeline(footprints.size(), [&](size_t i) -> std::function<void()> {
        const Footprint& footprint = footprints[i];
        if (!is_shown(footprint.role)) return [] {};
        fmt::memory_buffer text;
        const auto out = fmt::appender(text);
        fmt::format_to(out, "g {}\nusemtl {}\n", group_name(footprint), footprint.material);
        for (const Vec3& vertex : footprint.vertices) {
            const Vec3 p = plan_to_user(frame, vertex);
            fmt::format_to(out, FMT_COMPILE("v {} {} {}\n"), p.x, p.y, p.z);
        }
        for (const auto& [a, b, c] : footprint.triangles)
            fmt::format_to(out, FMT_COMPILE("f {} {} {}\n"), firsts[i] + a, firsts[i] + (turns_over ? c : b),
                           firsts[i] + (turns_over ? b : c));
        return [&, group = fmt::to_string(text)] {
            pending += group;
            if (pending.size() > 1U << 20U) file.append(bytes_of(std::exchange(pending, {})));
        };
    });
    file.append(bytes_of(fmt::format("{}{}\n", pending, obj_last_line)));
}

}  // namespace pathground
