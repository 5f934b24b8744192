#include "pathground/core/json.h"

#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

/// Checks the nesting before a tree is built, and returns a copy with NaN and Infinity in quotes if needed.
std::optional<std::string> screen(std::string_view text) {
    std::string mended;
    size_t copied = 0;
    int depth = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '"') {
            for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
        } else if (c == '/' && text.substr(i).starts_with("//")) {
            i = std::min(text.find_first_of("\r\n", i), text.size());
        } else if (c == '/' && text.substr(i).starts_with("/*")) {
            i = std::min(text.find("*/", i + 2), text.size()) + 1;
        } else if (c == '[' || c == '{') {
            if (++depth > limits::json_depth)
                fail(ErrorCode::over_limit,
                     "the JSON is nested deeper than the limit of {} levels; flatten it", limits::json_depth);
        } else if (c == ']' || c == '}') {
            --depth;
        } else if (c == 'N' || c == 'I' || c == '-') {
            for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
                if (!text.substr(i).starts_with(word)) continue;
                mended += fmt::format("{}\"{}\"", text.substr(copied, i - copied), word);
                copied = i + word.size();
                i = copied - 1;
                break;
            }
        }
    }
    if (copied == 0) return std::nullopt;
    return mended.append(text.substr(copied));
}

class RepeatFinder : public Json::json_sax_t {
public:
    bool start_object(size_t /*size*/) override {
        keys_.emplace_back();
        return true;
    }
    bool end_object() override {
        keys_.pop_back();
        return true;
    }
    bool key(std::string& name) override {
        if (!keys_.back().insert(name).second)
            fail("{} is given twice in one object; keep one", in_quotes(name));
        return true;
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(int64_t /*value*/) override { return true; }
    bool number_unsigned(uint64_t /*value*/) override { return true; }
    bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
    bool string(std::string& /*value*/) override { return true; }
    bool binary(Json::binary_t& /*value*/) override { return true; }
    bool start_array(size_t /*size*/) override { return true; }
    bool end_array() override { return true; }
    /// Parsing is what says where the text is not JSON.
    bool parse_error(size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
        return false;
    }

private:
    std::vector<std::set<std::string>> keys_;
};

bool is_blank(const Json& value) {
    return value.is_null() || (value.is_string() && trimmed(value.get_ref<const std::string&>()).empty());
}

}  // namespace

Json parse_json(std::string_view text) {
    const std::optional<std::string> mended = screen(text);
    try {
        return Json::parse(mended ? *mended : text, nullptr, true, true);
    } catch (const Json::exception& error) {
        const std::string_view reason = error.what();
        fail("this is not valid JSON ({}); mend it there, or export it again",
             printable(reason.substr(reason.find(']') + 2, 240)));
    }
}

void require_no_repeated_keys(std::string_view text) {
    const std::optional<std::string> mended = screen(text);
    RepeatFinder finder;
    Json::sax_parse(mended ? *mended : text, &finder, Json::input_format_t::json, true, true);
}

const Json* member(const Json& object, std::string_view key) {
    if (!object.is_object()) return nullptr;
    const Json* found = nullptr;
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
        if (trimmed(name).size() != key.size() || folded(name) != key || is_blank(value)) continue;
        if (found != nullptr && *found != value)
            fail("{} is given twice, in different letter case and with different values; keep one",
                 in_quotes(key));
        found = &value;
    }
    return found;
}

void require_known_keys(const Json& object, const std::vector<std::string>& keys) {
    for (const auto& entry : object.items()) {
        const std::string key = folded(entry.key());
        if (key != "$schema" && std::find(keys.begin(), keys.end(), key) == keys.end())
            fail("there is no key {}; {}", in_quotes(entry.key()), suggestion(key, keys));
    }
}

std::optional<double> as_number(const Json& value) {
    if (value.is_number()) return value.get<double>();
    return value.is_string() ? parse_number(value.get_ref<const std::string&>()) : std::nullopt;
}

std::optional<bool> as_flag(const Json& value) {
    // Databases write -1 for true.
    if (const auto number = as_number(value))
        return *number == 0 || std::abs(*number) == 1 ? std::optional(*number != 0) : std::nullopt;
    const std::string word = folded(as_text(value));
    if (word == "true" || word == "yes" || word == "t" || word == "y") return true;
    if (word == "false" || word == "no" || word == "f" || word == "n") return false;
    return std::nullopt;
}

std::string as_text(const Json& value) {
    return value.is_string() ? value.get<std::string>() : to_text(value);
}

double require_number(const Json& value, std::string_view key, double low, double high) {
    const auto number = as_number(value);
    if (!number || *number < low || *number > high)
        fail("{} is {}; give a number from {} to {}", key, in_quotes(as_text(value)), low, high);
    return *number;
}

std::string to_text(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace pathground
