#include "pathground/roads/config.h"

#include "flags.h"

namespace pathground::cli {

Action define_config(CLI::App& command) {
    const auto flags = std::make_shared<SettingsFlags>();
    command.description("Print the settings, ready to edit and pass as --config");
    command.footer("Example: pathground config > settings.json");
    flags->add_to(command);
    return [flags] {
        const Overrides given = flags->overrides();
        Settings settings = given.settings.value_or(default_settings());
        settings.bed = given.bed.value_or(settings.bed);
        std::fputs(config_text(settings).c_str(), stdout);
        return done;
    };
}

}  // namespace pathground::cli
