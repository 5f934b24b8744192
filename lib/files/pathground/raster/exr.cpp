#include "pathground/raster/exr.h"

#include <map>
#include <mutex>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <ImfStringVectorAttribute.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <half.h>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

using Channels = std::map<std::string, Samples>;

/// A bake's header holds its id, and the names of the other channels that were halves before it.
constexpr const char *bake_attribute = "pathgroundBake", *halves_attribute = "pathgroundHalves";

template <class Work>
auto with_openexr(const char* advice, Work&& work) {
    // OpenEXR packs scanlines on a pool of its own, which starts empty.
    static std::once_flag once;
    std::call_once(once, [] {
        if (thread_count() > 1 && Imf::globalThreadCount() == 0)
            Imf::setGlobalThreadCount(static_cast<int>(thread_count()));
    });
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        fail("OpenEXR gave up on it ({}); {}", printable(error.what()), advice);
    }
}

template <class Work>
auto with_input(const Path& path, Work&& work) {
    return with_openexr("if it is cut short or damaged, export it again", [&] {
        Imf::InputFile input(path.c_str());
        return work(input);
    });
}

Window window_of(const Imf::Header& header) {
    const Imath::Box2i& box = header.dataWindow();
    return {0, 0, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

std::string height_channel(const Imf::Header& header) {
    std::vector<std::string> names;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        if (channel.channel().xSampling != 1 || channel.channel().ySampling != 1)
            fail("it has a subsampled channel; export it as plain floats");
        if (channel.channel().type != Imf::UINT && std::string_view(channel.name()) != "A")
            names.emplace_back(channel.name());
    }
    for (const char* name : {"Y", "R"})
        if (std::find(names.begin(), names.end(), name) != names.end()) return name;
    if (names.size() != 1)
        fail("none of its channels is plainly the height; export it with the height in Y or R");
    return names[0];
}

/// A channel's samples: of 2 bytes for halves, else of 4.
Imf::Slice slice_of(const Imf::Header& header, const std::string& name, const Samples& samples) {
    const Imf::PixelType stored = header.channels()[name].type;
    const Imf::PixelType type = stored == Imf::UINT       ? stored
                                : samples.texel_size == 2 ? Imf::HALF
                                                          : Imf::FLOAT;
    return Imf::Slice::Make(type, samples.bytes.data(), header.dataWindow());
}

void read_channels(Imf::InputFile& input, Channels& channels) {
    Imf::FrameBuffer buffer;
    for (auto& [name, samples] : channels) {
        samples = Samples(window_of(input.header()), sizeof(float));
        buffer.insert(name, slice_of(input.header(), name, samples));
    }
    input.setFrameBuffer(buffer);
    input.readPixels(input.header().dataWindow().min.y, input.header().dataWindow().max.y);
}

/// The floats as halves, if every one is exactly that.
std::optional<Samples> as_halves(const Samples& floats) {
    Samples halves(floats.window, 2);
    for (size_t i = 0; i < floats.window.size(); ++i) {
        const auto value = load<float>(floats.bytes.data(), i);
        const Imath::half narrow(value);
        if (std::islessgreater(static_cast<float>(narrow), value)) return std::nullopt;
        store(halves.bytes.data(), i, narrow.bits());
    }
    return halves;
}

/// OpenEXR 3.1's own `erase` leaks what it takes out.
Imf::Header without(const Imf::Header& header, std::initializer_list<std::string_view> names) {
    Imf::Header rest;
    for (auto entry = header.begin(); entry != header.end(); ++entry)
        if (std::find(names.begin(), names.end(), entry.name()) == names.end())
            rest.insert(entry.name(), entry.attribute());
    return rest;
}

class ExrReader : public Reader {
public:
    ExrReader(Path path, const FileFacts& file)
        : path_(std::move(path)), chunks_(chunks_for(file, file.cols, file.rows)) {}

    Tiling chunks() const override { return chunks_; }
    Samples read(const Window& /*all*/) const override {
        return with_input(path_, [](Imf::InputFile& input) {
            Channels channels{{height_channel(input.header()), {}}};
            read_channels(input, channels);
            return std::move(channels.begin()->second);
        });
    }

private:
    Path path_;
    Tiling chunks_;
};

/// OpenEXR finishes a file in a destructor, which swallows errors. In memory there are none.
class MemoryStream : public Imf::OStream {
public:
    MemoryStream() : Imf::OStream("") {}
    void write(const char* data, int count) override {
        const auto size = static_cast<size_t>(count);
        bytes.resize(std::max(bytes.size(), position_ + size));
        std::memcpy(bytes.data() + position_, data, size);
        position_ += size;
    }
    uint64_t tellp() override { return position_; }
    void seekp(uint64_t position) override { position_ = position; }

    Bytes bytes;

private:
    size_t position_ = 0;
};

class ExrWriter : public BandWriter {
public:
    ExrWriter(Path path, const FileFacts& file, Path source)
        : BandWriter(file),
          path_(std::move(path)),
          source_(std::move(source)),
          bake_(file.bake),
          is_half_(file.is_half),
          heights_(file.blocks().whole, sizeof(float)) {}

    void finish() override {
        Imf::Header header(heights_.window.width, heights_.window.height);
        std::vector<std::string> height_names{"R", "G", "B"};
        Channels others;
        if (format_of(source_) == Format::exr)
            with_input(source_,
                       [&](Imf::InputFile& input) { take_from(input, header, height_names, others); });
        if (auto halves = is_half_ ? as_halves(heights_) : std::nullopt) heights_ = std::move(*halves);
        choose_precision(header, others);
        header = without(header, {bake_attribute, "tiles", "type", "chunkCount"});
        if (!bake_.empty()) header.insert(bake_attribute, Imf::StringAttribute(bake_));
        if (header.compression() > Imf::PIZ_COMPRESSION)
            header.compression() = Imf::ZIP_COMPRESSION;  // The rest lose bits.
        header.zipCompressionLevel() = 1;
        header.lineOrder() = Imf::INCREASING_Y;

        Imf::FrameBuffer buffer;
        for (const std::string& name : height_names) {
            header.channels().insert(name, Imf::Channel(heights_.texel_size == 2 ? Imf::HALF : Imf::FLOAT));
            buffer.insert(name, slice_of(header, name, heights_));
        }
        for (const auto& [name, samples] : others) buffer.insert(name, slice_of(header, name, samples));
        MemoryStream stream;
        with_openexr("write another format", [&] {
            Imf::OutputFile output(stream, header);
            output.setFrameBuffer(buffer);
            output.writePixels(heights_.window.height);
        });
        File::write(path_).append(stream.bytes);
    }

private:
    void write_band(Samples& band) override { paste(band, heights_); }

    /// G and B follow the height where they only repeated it.
    static void take_from(Imf::InputFile& input, Imf::Header& header, std::vector<std::string>& height_names,
                          Channels& others) {
        header = input.header();
        height_names = {height_channel(header)};
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
            others[channel.name()];
        if (others.size() > 1) read_channels(input, others);
        for (const char* name : {"G", "B"})
            if (height_names[0] == "R" && others.contains(name) && others[name].bytes == others["R"].bytes)
                height_names.emplace_back(name);
        for (const std::string& name : height_names) others.erase(name);
    }

    /// Godot loads every channel as halves if any one is, so a bake's floats take the others with them. They
    /// go back to halves when the bake is taken out.
    void choose_precision(Imf::Header& header, Channels& others) const {
        const auto* noted = header.findTypedAttribute<Imf::StringVectorAttribute>(halves_attribute);
        const Imf::StringVector were_halves = noted != nullptr ? noted->value() : Imf::StringVector{};
        const bool keeps_halves = bake_.empty() || heights_.texel_size == 2;
        Imf::StringVector widened;
        for (auto& [name, samples] : others) {
            Imf::PixelType& type = header.channels()[name].type;
            if (type != Imf::HALF && std::count(were_halves.begin(), were_halves.end(), name) == 0) continue;
            auto halves = keeps_halves ? as_halves(samples) : std::nullopt;
            type = halves ? Imf::HALF : Imf::FLOAT;
            if (halves) samples = std::move(*halves);
            if (!keeps_halves) widened.push_back(name);
        }
        header = without(header, {halves_attribute});
        if (!widened.empty()) header.insert(halves_attribute, Imf::StringVectorAttribute(widened));
    }

    Path path_, source_;
    std::string bake_;
    bool is_half_;
    Samples heights_;
};

}  // namespace

FileFacts exr_facts(const Path& path) {
    return with_input(path, [](Imf::InputFile& input) {
        const Window window = window_of(input.header());
        require_decodable(window.width, window.height);
        if (Imf::isMultiPart(input.version()))
            fail("it has several parts, which a bake would lose; export the heights alone");
        FileFacts file{Format::exr, window.width, window.height};
        file.is_half = input.header().channels()[height_channel(input.header())].type == Imf::HALF;
        if (const auto* bake = input.header().findTypedAttribute<Imf::StringAttribute>(bake_attribute))
            file.bake = bake->value();
        return file;
    });
}

std::shared_ptr<const Reader> open_exr_reader(const Path& path, const FileFacts& file) {
    return std::make_shared<ExrReader>(path, file);
}

std::unique_ptr<Writer> open_exr_writer(const Path& path, const FileFacts& file, const Path& source) {
    return std::make_unique<ExrWriter>(path, file, source);
}

}  // namespace pathground
