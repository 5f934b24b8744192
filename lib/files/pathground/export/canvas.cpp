#include "pathground/export/canvas.h"

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/raster/output_info.h"
#include "pathground/raster/writer.h"

namespace pathground {
namespace {

std::byte* row_of(cairo_surface_t* surface, int row) {
    return reinterpret_cast<std::byte*>(cairo_image_surface_get_data(surface)) +
           ptrdiff_t{row} * cairo_image_surface_get_stride(surface);
}

}  // namespace

Canvas::Canvas(int width, int height, Vec3 background)
    : surface_(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
    color(background);
    cairo_paint(pen());
}

void Canvas::rectangle(const Box& box, Vec3 rgb, double opacity) const {
    color(rgb, opacity);
    cairo_rectangle(pen(), box.low.x, box.low.y, box.high.x - box.low.x, box.high.y - box.low.y);
    cairo_fill(pen());
}

double Canvas::text(Vec2 at, const std::string& words, double size, Vec3 rgb, bool bold) const {
    color(rgb);
    cairo_select_font_face(pen(), "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                           bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen(), size);
    cairo_move_to(pen(), at.x, at.y);
    cairo_show_text(pen(), printable(words).c_str());
    Vec2 end;
    cairo_get_current_point(pen(), &end.x, &end.y);
    cairo_new_path(pen());
    return end.x - at.x;
}

void Canvas::image(const Window& size, const Box& area, const std::function<Vec3(int, int)>& pixel) const {
    const Surface picture(cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.width, size.height),
                          cairo_surface_destroy);
    parallel_for(static_cast<size_t>(size.height), [&](size_t line) {
        const auto row = static_cast<int>(line);
        const auto level = [](double value) {
            return static_cast<uint32_t>(floor_int(std::clamp(value, 0.0, 1.0) * 255 + 0.5));
        };
        for (int col = 0; col < size.width; ++col) {
            const Vec3 rgb = pixel(col, row);
            store(row_of(picture.get(), row), static_cast<size_t>(col),
                  level(rgb.x) << 16U | level(rgb.y) << 8U | level(rgb.z));
        }
    });
    cairo_surface_mark_dirty(picture.get());
    cairo_save(pen());
    cairo_translate(pen(), area.low.x, area.low.y);
    cairo_scale(pen(), (area.high.x - area.low.x) / size.width, (area.high.y - area.low.y) / size.height);
    cairo_set_source_surface(pen(), picture.get(), 0, 0);
    cairo_pattern_set_extend(cairo_get_source(pen()), CAIRO_EXTEND_PAD);
    cairo_pattern_set_filter(cairo_get_source(pen()), CAIRO_FILTER_BILINEAR);
    cairo_paint(pen());
    cairo_restore(pen());
}

void Canvas::write_png(const Path& path) const {
    if (cairo_status(pen()) != CAIRO_STATUS_SUCCESS)
        fail("the picture could not be drawn: {}", cairo_status_to_string(cairo_status(pen())));
    cairo_surface_flush(surface_.get());
    const Window size{0, 0, cairo_image_surface_get_width(surface_.get()),
                      cairo_image_surface_get_height(surface_.get())};
    FileFacts file =
        describe_picture(Format::png, size, SampleType::uint8, {"red", "green", "blue"}, std::nullopt);
    file.picture_of = "preview";
    const auto writer = open_writer(path, file);
    for (size_t block = 0; block < file.blocks().count(); ++block) {
        Samples samples(file.blocks()[block], 3);
        for (int row = samples.window.row; row < samples.window.end_row(); ++row)
            for (int col = samples.window.col; col < samples.window.end_col(); ++col) {
                const auto rgb = load<uint32_t>(row_of(surface_.get(), row), static_cast<size_t>(col));
                store(samples.at(col, row), 0,
                      std::array{static_cast<uint8_t>(rgb >> 16U), static_cast<uint8_t>(rgb >> 8U),
                                 static_cast<uint8_t>(rgb)});
            }
        writer->write(block, encode_block(file, std::move(samples)));
    }
    writer->finish();
}

}  // namespace pathground
