#include "pathground/raster/raw.h"

#include <bit>

#include <gdal.h>

#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/core/limits.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

void swap_if_needed(const FileFacts& file, Samples& samples) {
    const auto size = static_cast<int>(samples.texel_size);
    if (file.big_endian != (std::endian::native == std::endian::big))
        GDALSwapWordsEx(samples.bytes.data(), size, samples.window.size(), size);
}

class RawReader : public Reader {
public:
    RawReader(const Path& path, FileFacts file) : source_(File::read(path)), file_(std::move(file)) {}

    Tiling chunks() const override { return chunks_for(file_, file_.cols, 1); }
    Samples read(const Window& chunk) const override {
        Samples samples(chunk, file_.texel_size());
        source_.read_at(file_.blocks().whole.index(0, chunk.row) * samples.texel_size, samples.bytes);
        swap_if_needed(file_, samples);
        return samples;
    }

private:
    File source_;
    FileFacts file_;
};

class RawWriter : public BandWriter {
public:
    RawWriter(const Path& path, const FileFacts& file)
        : BandWriter(file), target_(File::write(path)), file_(file) {}
    void finish() override {}

private:
    void write_band(Samples& band) override {
        swap_if_needed(file_, band);
        target_.append(band.bytes);
    }

    File target_;
    FileFacts file_;
};

}  // namespace

Path size_file_of(const Path& raw) { return Path(raw).replace_extension(".json"); }

std::optional<std::array<int, 2>> read_size_file(const Path& path) {
    constexpr uintmax_t largest = 4096;  // A larger file of that name is something else, such as the roads.
    if (!std::filesystem::is_regular_file(path) || std::filesystem::file_size(path) > largest)
        return std::nullopt;
    Json json;
    try {
        json = parse_json(read_text(path));
    } catch (const Error&) {
        return std::nullopt;
    }
    const Json *width = member(json, "width"), *height = member(json, "height");
    if (width == nullptr || height == nullptr) return std::nullopt;
    return within(path.filename().string(), [&] {
        return std::array{floor_int(require_number(*width, "width", 2, limits::map_side)),
                          floor_int(require_number(*height, "height", 2, limits::map_side))};
    });
}

std::string size_file_text(const FileFacts& file) {
    // Unreal's source reads "bpp", and its manual and other exporters write "bbp".
    const size_t bits = 8 * file.texel_size();
    return to_text({{"width", file.cols}, {"height", file.rows}, {"bpp", bits}, {"bbp", bits}}, 2) + "\n";
}

FileFacts raw_facts(const Path& path, const Interpretation& options) {
    FileFacts file{Format::raw};
    file.type = extension_of(path) == ".r32" ? SampleType::float32 : SampleType::uint16;
    file.big_endian = options.big_endian.value_or(false);
    const uintmax_t length = std::filesystem::file_size(path);
    const auto size = options.size ? options.size : read_size_file(size_file_of(path));
    const int side =
        floor_int(std::sqrt(static_cast<double>(length) / static_cast<double>(file.texel_size())) + 0.5);
    file.cols = size ? (*size)[0] : side;
    file.rows = size ? (*size)[1] : side;
    const size_t texels = file.blocks().whole.size();
    if (size && extension_of(path) == ".raw" && length == texels * sizeof(float))
        file.type = SampleType::float32;
    if (length == texels * file.texel_size()) return file;
    if (size)
        fail(
            "it holds {} bytes, but {}x{} samples of {} bytes make {}; check --size, or export it again if "
            "it is cut short",
            length, file.cols, file.rows, file.texel_size(), texels * file.texel_size());
    fail(
        "its {} bytes are no square of {}-byte samples; pass --size WxH, or export it again if it is cut "
        "short",
        length, file.texel_size());
}

std::shared_ptr<const Reader> open_raw_reader(const Path& path, const FileFacts& file) {
    return std::make_shared<RawReader>(path, file);
}

std::unique_ptr<Writer> open_raw_writer(const Path& path, const FileFacts& file) {
    return std::make_unique<RawWriter>(path, file);
}

}  // namespace pathground
