#include "pathground/raster/png.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <fmt/ranges.h>
#include <png.h>

#include "pathground/core/fail.h"
#include "pathground/raster/gdal_facts.h"

namespace pathground {
namespace {

/// zlib's Z_RLE: on filtered rows it packs nearly as well as a search for matches, in a third of the time.
constexpr int run_lengths_only = 3;

void add_metadata(CPLXMLNode* parent, const std::vector<std::string>& items) {
    CPLXMLNode* list = items.empty() ? nullptr : CPLCreateXMLNode(parent, CXT_Element, "Metadata");
    for (const std::string& item : items) {
        const size_t mark = item.find('=');
        CPLXMLNode* node = CPLCreateXMLElementAndValue(list, "MDI", item.substr(mark + 1).c_str());
        CPLAddXMLAttributeAndValue(node, "key", item.substr(0, mark).c_str());
    }
}

/// What GDAL keeps beside a PNG. Empty for a plain picture.
std::string sidecar_for(const FileFacts& file) {
    const bool has_heights = file.scale != 1 || file.offset != 0;
    if (!file.placement && !has_heights && file.band_metadata.empty()) return {};
    const CPLXMLTreeCloser root(CPLCreateXMLNode(nullptr, CXT_Element, "PAMDataset"));
    const auto add = [](CPLXMLNode* parent, const char* name, const std::string& value) {
        if (!value.empty()) CPLCreateXMLElementAndValue(parent, name, value.c_str());
    };
    if (file.placement) {
        add(root.get(), "SRS", file.placement->crs);
        add(root.get(), "GeoTransform", fmt::format("{}", fmt::join(geotransform_of(*file.placement), ", ")));
    }
    add_metadata(root.get(), file.metadata);
    CPLXMLNode* band = CPLCreateXMLNode(root.get(), CXT_Element, "PAMRasterBand");
    CPLAddXMLAttributeAndValue(band, "band", "1");
    add_metadata(band, file.band_metadata);
    if (has_heights) {
        add(band, "Scale", fmt::to_string(file.scale));
        add(band, "Offset", fmt::to_string(file.offset));
        add(band, "UnitType", file.unit);
    }
    const std::unique_ptr<char, void (*)(void*)> text(CPLSerializeXMLTree(root.get()), VSIFree);
    return text.get();
}

class PngWriter : public BandWriter {
public:
    PngWriter(const Path& path, const FileFacts& file)
        : BandWriter(file),
          target_(File::write(path)),
          png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
          info_(png_create_info_struct(png_)) {
        // Bytes are gathered and written afterwards, so that no exception passes through libpng.
        const png_rw_ptr gather = [](png_structp png, png_bytep data, size_t size) {
            const auto bytes = std::as_bytes(std::span(data, size));
            Bytes& pending = static_cast<PngWriter*>(png_get_io_ptr(png))->pending_;
            pending.insert(pending.end(), bytes.begin(), bytes.end());
        };
        png_set_write_fn(png_, this, gather, [](png_structp) {});
        png_set_IHDR(png_, info_, static_cast<uint32_t>(file.cols), static_cast<uint32_t>(file.rows),
                     static_cast<int>(8 * sample_size(file.type)),
                     file.bands.size() == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (file.no_data && *file.no_data >= 0 && *file.no_data <= 65535) {
            png_color_16 transparent{};
            transparent.gray = static_cast<png_uint_16>(*file.no_data);
            png_set_tRNS(png_, info_, nullptr, 0, &transparent);
        }
        for (const auto& [key, member] : marks) {
            std::string name = key, value = file.*member;
            png_text text{.compression = PNG_TEXT_COMPRESSION_NONE, .key = name.data(), .text = value.data()};
            if (!value.empty()) png_set_text(png_, info_, &text, 1);
        }
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
        png_set_compression_strategy(png_, run_lengths_only);
        png_write_info(png_, info_);
        png_set_swap(png_);
        sidecar = sidecar_for(file);
    }
    ~PngWriter() override { png_destroy_write_struct(&png_, &info_); }
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;

    void finish() override {
        png_write_end(png_, nullptr);
        target_.append(pending_);
    }

private:
    void write_band(Samples& band) override {
        for (int row = band.window.row; row < band.window.end_row(); ++row)
            png_write_row(png_, reinterpret_cast<png_const_bytep>(band.at(0, row)));
        target_.append(pending_);
        pending_.clear();
    }

    File target_;
    png_structp png_;
    png_infop info_;
    Bytes pending_;
};

}  // namespace

std::unique_ptr<Writer> open_png_writer(const Path& path, const FileFacts& file) {
    return std::make_unique<PngWriter>(path, file);
}

}  // namespace pathground
