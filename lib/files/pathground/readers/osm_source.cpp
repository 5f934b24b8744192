#include "pathground/readers/osm_source.h"

#include <deque>

#include <expat.h>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

constexpr uint64_t osm_piece = 1U << 20U;

bool is_pbf(const Path& path) { return extension_of(path) == ".pbf"; }

bool holds_text(const File& file, std::string_view text) {
    for (uint64_t offset = 0, size = file.size(); offset < size; offset += osm_piece)
        if (text_of(file.read_at(offset, std::min(osm_piece + text.size(), size - offset))).find(text) !=
            std::string_view::npos)
            return true;
    return false;
}

void note_if_deleted(void* found, const char* element, const char** attributes) {
    std::string_view id, action;
    for (; *attributes != nullptr && std::string_view(element) == "way"; attributes += 2) {
        if (std::string_view(attributes[0]) == "id") id = attributes[1];
        if (std::string_view(attributes[0]) == "action") action = attributes[1];
    }
    if (action == "delete")
        static_cast<std::set<int64_t>*>(found)->insert(
            std::strtoll(id.data() != nullptr ? id.data() : "", nullptr, 10));
}

/// For a node that has only a place. It is negative, as no node on the server is.
int64_t id_of_place(const osmium::Location& place) {
    constexpr int64_t half_turn = 1'800'000'000;
    return -(((place.y() + half_turn / 2) << 32) + place.x() + half_turn + 1);
}

/// Adds a node to a way, and passes on its place if the way carries that.
void add_way_node(int64_t id, const osmium::Location& place,
                  const std::function<void(int64_t, Vec2)>& on_node, OsmWay& way) {
    way.nodes.push_back(id == 0 && place.valid() ? id_of_place(place) : id);
    if (on_node && place.valid()) on_node(way.nodes.back(), {place.lon(), place.lat()});
}

osmium::Location location_in(const Json& node) {
    const Json *lon = node.is_object() ? member(node, "lon") : nullptr,
               *lat = node.is_object() ? member(node, "lat") : nullptr;
    if (lon == nullptr || lat == nullptr) return osmium::Location();
    return {require_number(*lon, "lon", -180, 180), require_number(*lat, "lat", -90, 90)};
}

int64_t id_in(const Json& value) { return std::llround(require_number(value, "id", -9e15, 9e15)); }

void scan_overpass(const Json& document, const std::function<void(int64_t, Vec2)>& on_node,
                   const std::function<void(const OsmWay&)>& on_way) {
    if (const std::string remark = document.value("remark", ""); remark.find("error") != std::string::npos)
        fail("Overpass stopped before the end ({}); run the query again", printable(remark));
    const Json nothing = Json::array();
    for (const Json& element : document.at("elements")) {
        const std::string type = element.value("type", "");
        const osmium::Location place = location_in(element);
        if (type == "node" && on_node && place.valid())
            on_node(id_in(element.at("id")), {place.lon(), place.lat()});
        if (type != "way") continue;
        OsmWay way{id_in(element.at("id"))};
        const Json& ids = element.contains("nodes") ? element["nodes"] : nothing;
        const Json& places = element.contains("geometry") ? element["geometry"] : nothing;
        for (size_t i = 0; i < std::max(ids.size(), places.size()); ++i)
            add_way_node(i < ids.size() ? id_in(ids.at(i)) : 0,
                         i < places.size() ? location_in(places.at(i)) : osmium::Location(), on_node, way);
        std::deque<std::string> texts;
        if (const Json* tags = member(element, "tags"))
            for (const auto& [key, value] : tags->items())
                if (!value.is_null())
                    way.tags.emplace_back(texts.emplace_back(key), texts.emplace_back(as_text(value)));
        if (on_way) on_way(way);
    }
}

void visit_object(const osmium::OSMObject& object, const std::function<void(int64_t, Vec2)>& on_node,
                  const std::function<void(const OsmWay&)>& on_way, OsmWay& way) {
    if (object.type() == osmium::item_type::node) {
        const osmium::Location place = static_cast<const osmium::Node&>(object).location();
        if (on_node && object.visible() && place.is_defined())
            on_node(object.id(), {place.lon_without_check(), place.lat_without_check()});
        return;
    }
    way.id = object.id();
    way.is_deleted = !object.visible();
    way.nodes.clear();
    way.tags.clear();
    for (const osmium::NodeRef& node : static_cast<const osmium::Way&>(object).nodes())
        add_way_node(node.ref(), node.location(), on_node, way);
    for (const osmium::Tag& tag : object.tags()) way.tags.emplace_back(tag.key(), tag.value());
    if (on_way) on_way(way);
}

}  // namespace

bool is_overpass(const Json& document) { return document.is_object() && document.contains("elements"); }

void scan_osm(const OsmSource& source, const std::function<void(int64_t id, Vec2 place)>& on_node,
              const std::function<void(const OsmWay&)>& on_way) {
    namespace bits = osmium::osm_entity_bits;
    const Path& path = source.path;
    try {
        if (source.overpass != nullptr) return scan_overpass(*source.overpass, on_node, on_way);
        osmium::thread::Pool pool(static_cast<int>(std::min<size_t>(thread_count(), 4)));
        // By its absolute path, since libosmium downloads a name that starts like a URL.
        osmium::io::Reader reader(
            osmium::io::File(std::filesystem::absolute(path).string(), is_pbf(path) ? "pbf" : "xml"),
            (on_node ? bits::node : bits::nothing) | (on_way || !is_pbf(path) ? bits::way : bits::nothing),
            pool);
        OsmWay way;
        while (const osmium::memory::Buffer buffer = reader.read())
            for (const osmium::OSMObject& object : buffer.select<osmium::OSMObject>())
                visit_object(object, on_node, on_way, way);
        reader.close();
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        fail("it cannot be read as OSM ({}); if it is cut short or damaged, download it again",
             printable(error.what()));
    }
}

// libosmium passes over the attribute that says so.
std::set<int64_t> ways_marked_deleted(const Path& path) {
    std::set<int64_t> found;
    const File file = File::read(path);
    if (is_pbf(path) || !holds_text(file, "delete")) return found;
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                         XML_ParserFree);
    XML_SetUserData(parser.get(), &found);
    XML_SetStartElementHandler(parser.get(), note_if_deleted);
    for (uint64_t offset = 0, size = file.size(); offset < size; offset += osm_piece) {
        const Bytes bytes = file.read_at(offset, std::min(osm_piece, size - offset));
        if (XML_Parse(parser.get(), text_of(bytes).data(), static_cast<int>(bytes.size()), 0) !=
            XML_STATUS_OK)
            break;
    }
    return found;
}

}  // namespace pathground
