#include "pathground/export/preview.h"

#include "pathground/bake/advice.h"
#include "pathground/bake/bake.h"
#include "pathground/bake/overwriting.h"
#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/export/long_section.h"
#include "pathground/export/terrain_mesh.h"
#include "pathground/structure/structures.h"
#include "pathground/system/transaction.h"

namespace pathground {
namespace {

Window chosen_window(const Frame& frame, const std::vector<double>& numbers) {
    const Grid& grid = frame.grid;
    if (numbers.empty()) return grid.window();
    if (numbers.size() < 3 || numbers.size() > 4) fail("--window takes X0,Y0,X1,Y1, or X,Y,METRES");
    Box box = box_of({user_to_plan(frame, Vec2{numbers[0], numbers[1]})});
    if (numbers.size() == 3) box = box.grown(numbers[2] / 2);
    for (size_t corner = 1; corner < 4 && numbers.size() == 4; ++corner)
        box.add(user_to_plan(frame, Vec2{numbers[corner % 2 * 2], numbers[1 + corner / 2 * 2]}));
    const Window window = grid.around(box);
    if (window.width < 2 || window.height < 2)
        fail("--window misses the map, which runs from {} to {}", describe_place(frame, grid.box().low),
             describe_place(frame, grid.box().high));
    return window;
}

/// Averages the texels of `window` in squares of `stride`, into the relief's `values`.
void add_to_relief(const TiledGround& ground, const Window& window, int stride, const Window& values,
                   Relief& relief) {
    const Heights before = ground.heights(window, Layer::base), after = ground.heights(window, Layer::now);
    const Tiling squares{window, stride, stride};
    for (size_t i = 0; i < squares.count(); ++i) {
        const Window square = squares[i];
        double count = 0, base = 0, now = 0, change = 0;
        for (int row = square.row; row < square.end_row(); ++row)
            for (int col = square.col; col < square.end_col(); ++col) {
                const double moved = after(col, row) - before(col, row);
                if (!known(moved)) continue;
                ++count;
                base += before(col, row);
                now += after(col, row);
                if (std::abs(moved) > std::abs(change)) change = moved;
            }
        const int col = values.col + (square.col - window.col) / stride,
                  row = values.row + (square.row - window.row) / stride;
        relief.before(col, row) = static_cast<float>(count > 0 ? base / count : unknown);
        relief.after(col, row) = static_cast<float>(count > 0 ? now / count : unknown);
        relief.change(col, row) = static_cast<float>(change);
    }
}

Relief read_relief(const TiledGround& ground, const Window& window, const Progress& progress) {
    const int stride = std::max(1, ceil_int(std::max(window.width, window.height) / (1.5 * panel_size)));
    const Tiling squares{window, stride, stride};
    const Window size{0, 0, squares.across(), squares.down()};
    const Grid& grid = ground.grid();
    const Vec2 corner = grid.place(window.col, window.row) - grid.cell * 0.5;
    Relief relief{{corner, corner + grid.place(size.width * stride, size.height * stride)},
                  Tile<float>(size),
                  Tile<float>(size),
                  Tile<float>(size)};
    const int per_part = std::max(1, block_side / stride);
    const Tiling parts{window, per_part * stride, per_part * stride}, values{size, per_part, per_part};
    ordered_pipeline(parts.count(), [&](size_t i) {
        add_to_relief(ground, parts[i], stride, values[i], relief);
        return [&, i] {
            if (progress) progress("reading", i + 1, parts.count());
        };
    });
    return relief;
}

void write_scene(const Path& path, const MapStore& maps, const TiledGround& ground,
                 std::span<const Footprint> all, const Window& window) {
    const Grid& grid = ground.grid();
    std::vector<Footprint> footprints;
    std::copy_if(all.begin(), all.end(), std::back_inserter(footprints),
                 [&](const Footprint& footprint) { return bounds(footprint).overlaps(grid.box(window)); });
    const Manifest& manifest = maps.require_bake().manifest;
    const Settings settings = settings_of(manifest);
    const BakedGround baked{grid, manifest.bed,
                            [&](const Window& part) { return ground.heights(part, Layer::now); }};
    const Structures structures = build_structures(footprints, baked);
    const TerrainMesh terrain = terrain_mesh(baked, window, structures.holes, settings);
    write_glb(path, {footprints, structures.faces, grid.box(window), &terrain},
              {maps.frame(), engine_of(maps.maps()[0].info.how)}, settings);
}

void draw(const PreviewRequest& request) {
    require_extension(request.picture, "preview", {".png", ".glb"});
    const bool is_scene = extension_of(request.picture) == ".glb";
    if (!request.road.empty() && (is_scene || !request.window.empty()))
        fail("--road plots a whole road as a .png, and takes no --window");
    recover(request.baked);
    const MapStore maps = open_maps(request.baked, request.open);
    maps.require_bake();
    require_apart(maps.files(), {request.picture});
    require_replaceable(request.picture, request.open.history, request.overwrite);
    const TiledGround ground(maps, {request.open.edits});

    const std::vector<Footprint> footprints = maps.require_footprints();
    const Window window = chosen_window(maps.frame(), request.window);

    Transaction transaction(request.picture, false);
    if (is_scene)
        write_scene(transaction.stage(request.picture), maps, ground, footprints, window);
    else if (!request.road.empty())
        draw_long_section(transaction.stage(request.picture), request.road, footprints,
                          recorded_warnings(maps),
                          [&](std::span<const Vec2> places) { return ground.sample(places, Layer::base); });
    else
        draw_preview(transaction.stage(request.picture), read_relief(ground, window, request.progress),
                     maps.frame(), footprints, recorded_warnings(maps));
    maps.require_all_unchanged();
    transaction.commit();
}

}  // namespace

void preview(const PreviewRequest& request) {
    advised([&] { draw(request); });
}

}  // namespace pathground
