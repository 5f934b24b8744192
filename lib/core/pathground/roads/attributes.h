#pragma once

#include "pathground/roads/feature.h"

namespace pathground {

/// Reads one feature's properties. In plain JSON a value of the wrong kind is an error; in other files it is
/// some other schema's use of the same key (`shoulder=yes`), and counts as not given.
struct Attributes {
    const Feature& feature;
    const FeatureFile& file;
    const Settings& settings;
    const RoadOptions& options;

    bool flag(std::string_view key) const;
    /// One number, or one for each of `count` points. Empty if there is none; a null among many is unknown.
    std::vector<double> numbers(std::string_view key, size_t count) const;
    /// The same for a width or radius, in metres and within limits::width.
    std::vector<double> sizes(std::string_view key, size_t count) const;
    std::string width_key() const;
};

struct Classification {
    Part part;
    int rank = 0;
    bool default_tier = false, default_width = false;
};

/// The feature's tier, with its own overrides and the width that its class or lanes imply. Nothing, if it is
/// not to be built.
std::optional<Classification> classify(const Attributes& attributes);

}  // namespace pathground
