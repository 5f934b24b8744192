#include "pathground/raster/ascii_writer.h"

#include <charconv>

#include <fmt/format.h>

#include "pathground/core/parallel.h"
#include "pathground/raster/gdal_facts.h"

namespace pathground {
namespace {

/// It always has a decimal point, since GDAL reads a grid that starts without one as whole numbers.
void add_digits(float value, std::string& text) {
    std::array<char, 64> digits{};
    const char* end =
        std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed).ptr;
    const std::string_view word(digits.data(), static_cast<size_t>(end - digits.data()));
    text += word;
    if (word.find('.') == std::string_view::npos) text += ".0";
}

class AsciiWriter : public BandWriter {
public:
    AsciiWriter(const Path& path, const FileFacts& file)
        : BandWriter(file),
          target_(File::write(path)),
          no_data_(static_cast<float>(file.no_data.value_or(-9999))) {
        const std::array<double, 6> grid = geotransform_of(file.placement.value_or(Placement{}));
        std::string header =
            fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\nNODATA_value ",
                        file.cols, file.rows, grid[0], grid[3] - file.rows * grid[1], grid[1]);
        add_digits(no_data_, header);
        target_.append(bytes_of(header + '\n'));
    }
    void finish() override {}

private:
    void write_band(Samples& band) override {
        const auto width = static_cast<size_t>(band.window.width);
        const auto lines = parallel_map(static_cast<size_t>(band.window.height), [&](size_t row) {
            std::string line;
            for (size_t col = 0; col < width; ++col) {
                const auto value = load<float>(band.bytes.data(), row * width + col);
                add_digits(std::isfinite(value) ? value : no_data_, line);
                line += col + 1 < width ? ' ' : '\n';
            }
            return line;
        });
        for (const std::string& line : lines) target_.append(bytes_of(line));
    }

    File target_;
    float no_data_;
};

}  // namespace

std::unique_ptr<Writer> open_ascii_writer(const Path& path, const FileFacts& file) {
    return std::make_unique<AsciiWriter>(path, file);
}

}  // namespace pathground
