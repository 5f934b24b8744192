#include "pathground/bake/preview.h"

#include <set>

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/export/preview.h"
#include "pathground/maps/staging.h"
#include "pathground/maps/world.h"

namespace pathground {
namespace {

Window chosen_window(const Frame& frame, const std::vector<double>& numbers) {
    const Grid& grid = frame.grid;
    if (numbers.empty()) return grid.window();
    if (numbers.size() < 3 || numbers.size() > 4) fail("--window takes X0,Y0,X1,Y1, or X,Y,METRES");
    Box box = box_of({user_to_plan(frame, {numbers[0], numbers[1]})});
    if (numbers.size() == 3) box = box.grown(numbers[2] / 2);
    for (size_t corner = 1; corner < 4 && numbers.size() == 4; ++corner)
        box.add(user_to_plan(frame, {numbers[corner % 2 * 2], numbers[1 + corner / 2 * 2]}));
    const Window window = grid.around(box);
    if (window.width < 2 || window.height < 2)
        fail("--window misses the map, which runs from {} to {}", describe_place(frame, grid.box().low),
             describe_place(frame, grid.box().high));
    return window;
}

/// Averages the texels of `window` in squares of `stride`, into the relief's `values`.
void add_to_relief(const World& world, const Window& window, int stride, const Window& values,
                   Relief& relief) {
    const Heights before = world.heights(window, Layer::base), after = world.heights(window, Layer::now);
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

Relief read_relief(const World& world, const Window& window, const Progress& progress) {
    const int stride = std::max(1, ceil_int(std::max(window.width, window.height) / (1.5 * panel_size)));
    const Tiling squares{window, stride, stride};
    const Window size{0, 0, squares.across(), squares.down()};
    const Grid& grid = world.frame.grid;
    const Vec2 corner = grid.place(window.col, window.row) - grid.cell * 0.5;
    Relief relief{{corner, corner + grid.place(size.width * stride, size.height * stride)},
                  Tile<float>(size),
                  Tile<float>(size),
                  Tile<float>(size)};
    const int per_part = std::max(1, block_side / stride);
    const Tiling parts{window, per_part * stride, per_part * stride}, values{size, per_part, per_part};
    ordered_pipeline(parts.count(), [&](size_t i) {
        add_to_relief(world, parts[i], stride, values[i], relief);
        return [&, i] {
            if (progress) progress("reading", i + 1, parts.count());
        };
    });
    return relief;
}

}  // namespace

void preview(const PreviewRequest& request) {
    if (extension_of(request.picture) != ".png")
        fail("{}: a preview is a PNG; name it .png", request.picture.string());
    settle(request.baked);
    World world(request.baked, request.open);
    world.require_bake();
    world.audit_all(request.open.edits);
    require_apart(world.files(), {request.picture});
    require_no_bake(request.picture, request.open.history);

    std::set<Warning> warnings;
    for (const Terrain& terrain : world.terrains)
        for (Warning warning : terrain.record ? terrain.record->manifest.warnings : std::vector<Warning>{}) {
            warning.at = warning.at + world.shift_of(terrain);
            warnings.insert(std::move(warning));
        }
    const Relief relief = read_relief(world, chosen_window(world.frame, request.window), request.progress);
    Transaction transaction(request.picture, false);
    draw_preview(transaction.stage(request.picture), relief, world.frame, world.recorded_footprints(),
                 std::vector(warnings.begin(), warnings.end()));
    world.require_all_unchanged();
    transaction.commit();
}

}  // namespace pathground
