#include "pathground/readers/ogr_fields.h"

#include <fmt/format.h>
#include <ogr_feature.h>

#include "pathground/core/text.h"

namespace pathground {
namespace {

/// A table has no lists, so widths and banks by point are saved as text: "[6, 9]", or by older GDALs
/// "(2:6,9)".
Json from_text(std::string_view text) {
    std::string_view items;
    if (text.starts_with('[') && text.ends_with(']')) items = text.substr(1, text.size() - 2);
    if (const size_t mark = text.find(':');
        text.starts_with('(') && text.ends_with(')') && mark < text.size())
        items = text.substr(mark + 1, text.size() - mark - 2);
    if (items.empty() || items.find_first_of("[{") != std::string_view::npos) return text;
    const Json list = Json::parse(fmt::format("[{}]", items), nullptr, false);
    return list.is_array() ? list : Json(text);
}

Json value_of(const OGRFeature& source, int field) {
    const OGRFieldType type = source.GetFieldDefnRef(field)->GetType();
    if (type == OFTInteger || type == OFTInteger64) return source.GetFieldAsInteger64(field);
    if (type == OFTReal)
        return known(source.GetFieldAsDouble(field)) ? Json(source.GetFieldAsDouble(field)) : Json();
    return from_text(source.GetFieldAsString(field));
}

/// A shapefile keeps ten letters of a name, and GPX puts GDAL's prefix before it.
std::string key_of(std::string_view name) {
    const std::string key = folded(name.starts_with("ogr_") ? name.substr(4) : name);
    return key == "max_fallof" ? "max_falloff" : key;
}

}  // namespace

void read_fields(const OGRFeature& source, Feature& feature) {
    for (int field = 0; field < source.GetFieldCount(); ++field)
        if (source.IsFieldSetAndNotNull(field))
            feature.set(key_of(source.GetFieldDefnRef(field)->GetNameRef()), value_of(source, field));
}

}  // namespace pathground
