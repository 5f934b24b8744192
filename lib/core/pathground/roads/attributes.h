#pragma once

#include <set>

#include "pathground/roads/feature.h"

namespace pathground {

/// The settings' classes, ready to be matched against features.
struct Classes {
    explicit Classes(const Settings& settings);

    struct Entry {
        std::string tier_name;  ///< Empty: such lines are not built.
        double width = 0;       ///< 0: the tier's.
        Tier tier;              ///< With the class's own settings.
    };
    std::map<std::string, Entry, std::less<>> by_name;
    std::set<std::string> tags;  ///< The keys of those that are named "key=value".
};

/// Reads one feature's properties. In plain JSON a value of the wrong kind is an error. In other files it is
/// some other schema's use of the same key (`shoulder=yes`), and counts as not given.
struct Attributes {
    const Feature& feature;
    const FeatureFile& file;
    const Settings& settings;
    const Classes& classes;
    const RoadOptions& options;
    /// Whether the file's `highway` values are OpenStreetMap's, so that one which is not known is no road.
    bool has_osm_classes = false;
    mutable std::set<std::string> unread;  ///< The keys whose values were passed over.

    /// Refuses the value under `key`, or passes over it. `wanted` says what would do.
    void reject(std::string_view key, std::string_view wanted) const;

    bool flag(std::string_view key) const;
    /// One role for the whole road, or one for each of its `count` points.
    std::vector<Role> roles(size_t count) const;
    std::optional<int> layer() const;

    /// One number, or one for each of `count` points. Empty if there is none; a null among many is unknown.
    /// With a `unit`, they are lengths in it, or in one that their text names, and come back as metres.
    std::vector<double> numbers(std::string_view key, size_t count, std::optional<double> unit = {}) const;
    /// The same for a width or radius, within limits::width.
    std::vector<double> sizes(std::string_view key, size_t count) const;

    std::string width_key() const;
};

struct Classification {
    Part part;
    /// One for each point, if a setting is given as a list.
    std::vector<Tier> tiers;
    bool default_tier = false, default_width = false;
};

/// The feature's tier, with its own overrides and the width that its class or lanes imply. Nothing, if it is
/// not to be built.
std::optional<Classification> classify(const Attributes& attributes);

}  // namespace pathground
