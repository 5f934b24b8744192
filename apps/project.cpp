#include "project.h"

#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/roads/config.h"
#include "pathground/system/files.h"

namespace pathground::cli {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// The positional ROADS and --roads share theirs.
std::string key_of(const CLI::Option& option) {
    return folded(option.get_lnames().empty() ? option.get_name() : option.get_lnames()[0]);
}

std::vector<const CLI::Option*> project_options(const CLI::App& command) {
    return command.get_options([](const CLI::Option* option) {
        return key_of(*option) != "help" && key_of(*option) != "save-project";
    });
}

bool is_switch(const CLI::Option& option) { return option.get_expected_max() == 0; }

bool is_file(const CLI::Option& option) {
    return option.get_positional() || option.get_type_name() == "FILE" || option.get_type_name() == "DIR";
}

/// A list is joined as the flag's own form shows: 0:600, 513x257, or else by commas.
std::string argument_for(const CLI::Option& option, const Json& value) {
    if (value.is_object() || (is_file(option) && !value.is_string()))
        fail("give {}", is_file(option) ? "a path" : option.get_type_name());
    if (!value.is_array()) return as_text(value);
    const std::string form = option.get_type_name();
    const char* separator = form.starts_with("MIN:") ? ":" : form == "WxH" ? "x" : ",";
    std::string text;
    for (const Json& item : value) text += (text.empty() ? "" : separator) + as_text(item);
    return text;
}

void add_arguments(const CLI::Option& option, const Json& value, std::vector<std::string>& arguments) {
    if (!is_switch(option)) {
        arguments.insert(arguments.end(), {"--" + key_of(option), argument_for(option, value)});
        return;
    }
    const auto is_set = as_flag(value);
    if (!is_set) fail("give true or false");
    if (*is_set) arguments.push_back("--" + key_of(option));
}

std::string path_in(const Json* value, const char* key) {
    if (value == nullptr || !value->is_string()) fail(R"(give "{}" a path)", key);
    return value->get<std::string>();
}

/// The last three arguments. Further files of roads go into `arguments`.
std::array<std::string, 3> positionals_in(const Json& project, std::vector<std::string>& arguments) {
    const Json* given = member(project, "roads");
    if (given == nullptr || given->empty()) fail(R"(give "roads" a list of paths)");
    const Json roads = given->is_array() ? *given : Json::array({*given});
    for (size_t i = 1; i < roads.size(); ++i)
        arguments.insert(arguments.end(), {"--roads", path_in(&roads[i], "roads")});
    return {path_in(member(project, "in"), "in"), path_in(&roads[0], "roads"),
            path_in(member(project, "out"), "out")};
}

OrderedJson schema_of(const CLI::Option& option) {
    OrderedJson schema{{"description", option.get_description()}};
    const std::string key = key_of(option), form = option.get_type_name();
    if (key == "roads")
        schema.update({{"type", {"array", "string"}}, {"items", {{"type", "string"}}}});
    else if (key == "config")
        schema["type"] = {"string", "object"};
    else if (is_switch(option) || is_file(option))
        schema["type"] = is_switch(option) ? "boolean" : "string";
    else if (form.find('|') != std::string::npos && folded(form) == form)
        schema["enum"] = split(form, "|");
    else
        schema["type"] = {"string", "number", "array"};
    return schema;
}

}  // namespace

void read_project(const Json& project, ConformFlags& flags) {
    if (!project.is_object()) fail(R"(a project is an object with "in", "roads" and "out")");
    CLI::App command;
    add_conform_flags(command, flags);
    std::set<std::string> keys{"$schema"};
    for (const CLI::Option* option : project_options(command)) keys.insert(key_of(*option));
    require_known_keys(project, {keys.begin(), keys.end()});

    std::vector<std::string> arguments;
    for (const CLI::Option* option : project_options(command)) {
        const std::string key = key_of(*option);
        const Json* value = member(project, key);
        if (value == nullptr || option->get_positional() || key == "roads") continue;
        within(key, [&] {
            if (key == "config" && value->is_object())
                flags.settings.given = settings_from_json(*value);
            else
                add_arguments(*option, *value, arguments);
        });
    }
    const std::array<std::string, 3> positionals = positionals_in(project, arguments);
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), positionals.begin(), positionals.end());
    std::reverse(arguments.begin(), arguments.end());
    try {
        command.parse(arguments);
    } catch (const CLI::ParseError& problem) {
        fail("{}", problem.what());
    }
    flags.request.remember = false;
    flags.request.open.forgets_flags = true;
}

std::string project_text(const CLI::App& command, const BakeResult& result, const Path& folder) {
    // These answer for one bake. Repeated unasked, they would throw work away.
    const std::set<std::string> for_once{"overwrite", "as-base", "as-sculpt", "forget"};
    OrderedJson project = OrderedJson::object();
    for (const CLI::Option* option : project_options(command)) {
        const std::string key = key_of(*option);
        if (for_once.contains(key)) continue;
        for (const std::string& text : option->results()) {
            OrderedJson value = text;
            if (is_switch(*option)) {
                value = true;
            } else if (is_file(*option)) {
                const Path path = std::filesystem::absolute(text).lexically_normal();
                value = (resolved(path.parent_path()) / path.filename())
                            .lexically_proximate(resolved(folder))
                            .string();
            } else if (parse_number(text) && OrderedJson::accept(text)) {
                value = OrderedJson::parse(text);
            }
            if (key == "roads")
                project[key].push_back(value);
            else
                project[key] = value;
        }
    }
    const OrderedJson inherited = OrderedJson::parse(result.inherited_flags);
    for (const auto& [key, value] : inherited.items())
        if (!project.contains(key)) project[key] = value;
    return project.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

std::string project_schema() {
    CLI::App command;
    ConformFlags flags;
    add_conform_flags(command, flags);
    OrderedJson properties{{"$schema", {{"type", "string"}}}};
    for (const CLI::Option* option : project_options(command))
        if (!properties.contains(key_of(*option))) properties[key_of(*option)] = schema_of(*option);
    const OrderedJson schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                             {"title", "A pathground project"},
                             {"type", "object"},
                             {"required", {"in", "roads", "out"}},
                             {"additionalProperties", false},
                             {"properties", properties}};
    return schema.dump(2) + "\n";
}

}  // namespace pathground::cli
