#include <fmt/format.h>
#include <fmt/ranges.h>

#include "pathground/core/samples.h"
#include "pathground/ground/ground.h"
#include "support/catch.h"
#include "support/edits.h"
#include "support/files.h"
#include "support/networks.h"
#include "support/python.h"

namespace pathground::test {

namespace {

/// A map and its restore file, which is empty if there is none.
struct Checkout {
    std::string map, restore, diff;
};

/// What an interface made of a checkout. Nothing, if it refused.
using Turn = std::optional<Checkout>;

/// Random histories of one map. The command, the C++ class and Python each take every step from the same
/// files, and must agree. One of them, picked at random, leaves the files that the next step starts from.
class SharedHistory {
public:
    SharedHistory(uint64_t seed, Python* python)
        : random_(seed),
          python_(python),
          is_16_bit_(seed % 2 == 1),
          storage_(is_16_bit_ ? Storage{SampleType::uint16, 1.0 / 256} : Storage{}),
          meant_(rough_hills(grid_, random_, storage_)) {
        files_.map = bytes_for(meant_);
        roads_[0] = R"({"id": "spine", "points": [[5, 30], [325, 42]]})";
        REQUIRE(take_turn(true));
    }

    void step() {
        // An older file can be swapped in only after two bakes of the same ground, so the chance is not let
        // pass.
        const size_t choice =
            older_.size() > 1 && random_.below(2) == 0 ? 8 + random_.below(2) : random_.below(10);
        const Checkout before = files_;
        const Heights meant = meant_;
        bool may_be_refused = false;
        if (choice < 5)
            may_be_refused = !use_brush(
                std::array{Brush::hill, Brush::hill, Brush::erosion, Brush::level, Brush::revision}[choice]);
        if (choice >= 8 && !older_.empty()) may_be_refused = swap_in_older(choice == 8);
        if (choice >= 5 && choice < 8) edit_roads();

        const bool conforms = random_.below(6) > 0 || files_.restore.empty();
        if (take_turn(conforms)) return;
        REQUIRE(may_be_refused);
        ++refusals;
        files_ = before;
        meant_ = meant;
    }

    size_t refusals = 0;

private:
    /// Returns whether it is one that is never refused.
    bool use_brush(Brush brush) {
        Heights now = heights_in(files_.map);
        apply_brush(brush, {random_.between(20, 310), random_.between(30, 42)}, random_, storage_, now,
                    meant_);
        files_.map = bytes_for(now);
        // A file from before an edit is of other ground, which is no longer the one that is meant.
        older_.clear();
        return brush == Brush::hill || brush == Brush::erosion;
    }

    bool swap_in_older(bool takes_the_map) {
        const Checkout& older = older_[random_.below(older_.size())];
        if (files_.restore.empty()) return false;
        // Only the command writes a diff, and that is all that shows a newer map beside an older restore
        // file.
        if (!takes_the_map && files_.diff.empty()) return false;
        (takes_the_map ? files_.map : files_.restore) = takes_the_map ? older.map : older.restore;
        needs_diff_ = !takes_the_map;
        return true;
    }

    void edit_roads() {
        const size_t slot = 1 + random_.below(3);
        const double x = random_.between(10, 280), shift = random_.between(10, 40);
        roads_[slot] = fmt::format(R"({{"id": {}, "tier": "{}", "points": [[{}, 4], [{}, 68]]}})", slot,
                                   slot == 1 ? "trail" : "rugged", x, x + shift);
        if (random_.below(4) == 0) roads_.erase(slot);
        if (random_.below(4) == 0)
            settings_ = fmt::format(R"({{"bed": {}}})", 0.05 * static_cast<double>(1 + random_.below(3)));
    }

    bool take_turn(bool conforms) {
        std::vector<std::string> roads;
        for (const auto& entry : roads_) roads.push_back(entry.second);
        write_file("roads.json", fmt::format(R"({{"roads": [{}]}})", fmt::join(roads, ",")));
        write_file("settings.json", settings_);

        std::vector<Turn> turns{by_command(conforms)};
        if (!std::exchange(needs_diff_, false)) {
            turns.push_back(by_class(files_, conforms));
            if (python_ != nullptr) turns.push_back(by_python(conforms));
        }
        for (const Turn& turn : turns)
            REQUIRE((turn.value_or(Checkout{}).map == turns[0].value_or(Checkout{}).map));
        const Turn& chosen = turns[random_.below(3) % turns.size()];
        if (!chosen) return false;
        files_ = *chosen;
        check_against_a_bake_from_scratch(conforms);
        if (conforms)
            older_.push_back(files_);
        else
            older_.clear();
        return true;
    }

    void check_against_a_bake_from_scratch(bool is_baked) {
        const Heights base = heights_in(is_baked ? by_class(files_, false).value().map : files_.map);
        // On a 16-bit map an edit of two steps is re-rounding, and a texel can be at its baked height by
        // chance.
        REQUIRE(count_differences(base, meant_, is_16_bit_ ? 3 * storage_.scale : 1e-4) <=
                (is_16_bit_ ? 4 : 0));
        meant_ = base;
        if (!is_baked) return;
        Site site = site_on(grid_, base, storage_);
        site.bed = parse_settings(settings_).bed;
        const Design roads = design(network_from(read_file("roads.json")), site);
        REQUIRE(same(heights_in(files_.map), conformed(roads.footprints, grid_, base, site.bed, storage_)));
    }

    Turn by_command(bool conforms) const {
        lay_out();
        const auto before = snapshot();
        const Outcome outcome =
            run(conforms ? fmt::format("conform {0} roads.json {0} --config settings.json --size 330x72 {1}",
                                       name(), is_16_bit_ ? "--height-range 0:255.99609375" : "")
                         : "restore " + name());
        if (outcome.code == 0) return gathered(true);
        REQUIRE_THAT(outcome.err, mentions("--as-base"));
        REQUIRE((snapshot() == before));
        return std::nullopt;
    }

    Turn by_class(const Checkout& files, bool conforms) const {
        const ByteView saved = bytes_of(files.restore);
        const std::vector<Bytes> histories{Bytes(saved.begin(), saved.end())};
        Turn turn;
        refusal_of([&] {
            Ground ground({heights_in(files.map)}, {.storage = storage_, .tile = 48}, histories);
            const Settings settings = parse_settings(settings_);
            conforms ? ground.conform(parse_roads(read_file("roads.json"), settings), settings)
                     : ground.restore();
            turn = {bytes_for(ground.heights(0)), conforms ? std::string(text_of(ground.save())) : ""};
        });
        return turn;
    }

    Turn by_python(bool conforms) const {
        lay_out();
        const auto full = [](const std::string& file) { return std::filesystem::absolute(file).string(); };
        const std::string answer =
            python_->ask(fmt::format("{} {} {} {} {}", conforms ? "conform" : "restore", full(name()),
                                     grid_.cols, full("roads.json"), full("settings.json")));
        return answer == "ok" ? Turn(gathered(false)) : std::nullopt;
    }

    std::string name() const { return is_16_bit_ ? "map.r16" : "map.r32"; }

    void lay_out() const {
        for (const auto& [path, contents] : {std::pair(name(), files_.map),
                                             {name() + ".restore", files_.restore},
                                             {"map.diff.tif", files_.diff}}) {
            std::filesystem::remove(path);
            if (!contents.empty()) write_file(path, contents);
        }
    }

    Checkout gathered(bool with_diff) const {
        const auto if_any = [](const std::string& path) {
            return std::filesystem::exists(path) ? read_file(path) : "";
        };
        return {read_file(name()), if_any(name() + ".restore"), with_diff ? if_any("map.diff.tif") : ""};
    }

    std::string bytes_for(const Heights& heights) const {
        Samples samples(grid_.window(), sample_size(storage_.type));
        write_changes(Heights(grid_.window(), -1), heights, grid_.window(), storage_, samples);
        return std::string(text_of(samples.bytes));
    }

    Heights heights_in(const std::string& bytes) const {
        Samples samples(grid_.window(), sample_size(storage_.type));
        std::memcpy(samples.bytes.data(), bytes.data(), samples.bytes.size());
        Heights heights(grid_.window());
        read_heights(samples, grid_.window(), storage_, heights);
        return heights;
    }

    Random random_;
    Python* python_;
    bool is_16_bit_, needs_diff_ = false;
    Storage storage_;
    Grid grid_{330, 72};
    Heights meant_;
    Checkout files_;
    std::vector<Checkout> older_;  // Bakes of the ground that is meant.
    std::map<size_t, std::string> roads_;
    std::string settings_ = "{}";
};

}  // namespace

TEST_CASE(
    "the command, the class and Python agree on random histories, and end with the ground that was meant",
    "[model]") {
    const auto python = Python::is_available() ? std::make_unique<Python>("agent.py") : nullptr;
    size_t refusals = 0;
    for (uint64_t seed = 0; seed < 24; ++seed) {
        const Scratch scratch;
        CAPTURE(seed);
        SharedHistory history(seed, python.get());
        for (int step = 0; step < 10; ++step) {
            CAPTURE(step);
            history.step();
        }
        refusals += history.refusals;
    }
    CHECK(refusals > 3);
}

}  // namespace pathground::test
