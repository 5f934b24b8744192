#include <fmt/ranges.h>

#include "pathground/core/fail.h"
#include "support/catch.h"
#include "support/checks.h"
#include "support/files.h"
#include "support/networks.h"

namespace pathground::test {
namespace {

namespace fs = std::filesystem;

/// What the files should hold, kept the simplest way: whole arrays, and a bake from scratch each time.
class ExactModel {
public:
    explicit ExactModel(uint64_t seed)
        : random_(seed),
          is_raw_(seed % 2 == 1),
          storage_(is_raw_ ? Storage{SampleType::uint16, 1.0 / 256} : Storage{}) {
        base_ = now_ = make_ground(grid_, hills, storage_);
        save();
    }

    void step() {
        const size_t choice = random_.below(10);
        if (choice < 3) edit_roads();
        if (choice == 3) bed_ = 0.05 * static_cast<double>(1 + random_.below(3));
        if (choice == 4 || choice == 5) sculpt();
        if (choice == 9 && is_baked_) take_out();
        if (choice < 9 && choice != 4) bake_again(random_.below(4) == 0);
        REQUIRE(same(load(), now_));
    }

    size_t blocks_kept = 0;

private:
    void edit_roads() {
        const size_t slot = random_.below(4);
        const double x = random_.between(0, 500), y = random_.between(4, 20);
        roads_[slot] = fmt::format(R"({{"tier": "{}", "points": [[{}, {}], [{}, 12]]}})",
                                   slot % 2 == 0 ? "rugged" : "trail", x, y, x + random_.between(10, 60));
        if (random_.below(4) == 0) roads_.erase(slot);
    }

    void sculpt() {
        const Window patch{static_cast<int>(random_.below(520)), 8, 9, 8};
        const double rise = random_.below(2) == 0 ? 0.5 : -0.75;
        const Rounder rounder(storage_);
        for (int row = patch.row; row < patch.end_row(); ++row)
            for (int col = patch.col; col < patch.end_col(); ++col)
                now_(col, row) = rounder.height(now_(col, row) + rise, Rounding::nearest);
        save();
    }

    Heights base_now() const {
        Heights base = now_;
        const double tolerance = is_raw_ ? 2.0 / 256 : 0;
        for (size_t i = 0; i < base.values.size() && is_baked_; ++i) {
            const double before = base_.values[i], after = baked_.values[i], now = now_.values[i];
            if (before == after) continue;
            const bool is_untouched = std::abs(now - after) <= tolerance;
            base.values[i] =
                is_untouched ? before : Rounder(storage_).height(before + (now - after), Rounding::nearest);
        }
        return base;
    }

    void bake_again(bool to_new_file) {
        std::vector<std::string> roads;
        for (const auto& entry : roads_) roads.push_back(entry.second);
        const std::string json = fmt::format(R"({{"roads": [{}]}})", fmt::join(roads, ","));
        write_file("roads.json", json);
        BakeRequest request = request_for(path(), "roads.json", "");
        number_ += to_new_file ? 1 : 0;
        request.output = path();
        request.settings.bed = bed_;
        request.open.edits = is_baked_ ? Edits::as_sculpt : Edits::judge;
        if (is_raw_)
            request.open.map = {.size = {{grid_.cols, grid_.rows}}, .height_range = {{0, 65535.0 / 256}}};
        blocks_kept += bake(request).blocks_kept;

        base_ = base_now();
        Site site = site_on(grid_, base_, storage_);
        site.bed = bed_;
        now_ = baked_ = conformed(design(network_from(json), site).footprints, grid_, base_, bed_, storage_);
        is_baked_ = true;
        REQUIRE_FALSE(status({path(), {"roads.json"}}).is_stale());
    }

    void take_out() {
        restore({path(), {}, {.edits = Edits::as_sculpt}});
        now_ = base_now();
        is_baked_ = false;
    }

    Path path() const { return fmt::format("map{}.{}", number_, is_raw_ ? "r16" : "tif"); }

    void save() const {
        Heights samples = now_;
        for (double& sample : samples.values) sample /= storage_.scale;
        if (is_raw_) return write_raw16(path(), samples);
        write_raster(path(), {samples}, {"TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"});
    }

    Heights load() const {
        Heights heights = is_raw_ ? read_raw16(path(), grid_.cols) : read_raster(path()).samples;
        for (double& height : heights.values) height *= storage_.scale;
        return heights;
    }

    Random random_;
    bool is_raw_, is_baked_ = false;
    Storage storage_;
    Grid grid_{600, 24};
    Heights base_, baked_, now_;
    std::map<size_t, std::string> roads_;
    double bed_ = 0.05;
    int number_ = 0;
};

}  // namespace

TEST_CASE("random histories agree with a model in memory at every step", "[history]") {
    size_t blocks_kept = 0;
    for (uint64_t seed = 0; seed < 200; ++seed) {
        const Scratch scratch;
        ExactModel model(seed);
        for (int step = 0; step < 8; ++step) {
            CAPTURE(seed, step);
            model.step();
        }
        blocks_kept += model.blocks_kept;
    }
    CHECK(blocks_kept > 500);
}

TEST_CASE("a bake with nothing changed rewrites nothing, but mends a lost diff", "[history]") {
    const Scratch scratch;
    write_small_world();
    const std::string command =
        GENERATE("conform in.tif roads.json out.tif", "conform in.tif roads.json in.tif");
    succeed(command);
    const std::string listing = "ls -i --full-time *";
    const Outcome before = shell(listing);
    const std::string diff = shell("cat *.diff.tif").out;
    succeed(command);
    CHECK(shell(listing).out == before.out);
    shell("rm *.diff.tif");
    succeed(command);
    CHECK((shell("cat *.diff.tif").out == diff));
}

TEST_CASE("new ground exported over a bake is never embossed", "[history]") {
    const Scratch scratch;
    write_small_world();
    succeed("conform in.tif roads.json in.tif");
    const Raster fresh = raster_of(100, 80, [](Vec2 p) { return hills({p.y, p.x}); });
    write_raster("in.tif", fresh);
    for (const char* command :
         {"conform in.tif roads.json in.tif", "restore", "sample in.tif 50 42", "preview in.tif p.png"})
        require_refusal(command, {"--as-base", "--as-sculpt"});
    succeed("conform in.tif roads.json in.tif --as-base");
    succeed("restore");
    CHECK(same(read_raster("in.tif").samples, fresh.samples));
}

TEST_CASE("an engine's re-rounding is not sculpting", "[history]") {
    const Scratch scratch;
    write_small_world();
    write_raw16("in.raw", make_ground({100, 100}, [](Vec2 p) { return hills(p) * 100; }));
    succeed("conform in.raw roads.json out.raw --height-range 0:655.35");
    const Heights before = read_raw16("in.raw", 100), baked = read_raw16("out.raw", 100);
    Heights loaded = baked;
    for (size_t i = 0; i < loaded.values.size(); ++i)
        loaded.values[i] += baked.values[i] != before.values[i] ? static_cast<double>(i % 5) - 2 : 0;
    write_raw16("out.raw", loaded);
    succeed("restore out.raw");
    CHECK(read_file("out.raw") == read_file("in.raw"));
}

TEST_CASE("a hill sculpted over a road comes back with no pits, on one map or across tiles", "[history]") {
    const Scratch scratch;
    const Grid grid{301, 100};
    const Heights ground = make_ground(grid, [](Vec2 p) { return std::round(hills(p) * 100); });
    const std::vector<Window> tiles = GENERATE(std::vector<Window>{{0, 0, 301, 100}},
                                               std::vector<Window>{{0, 0, 151, 100}, {150, 0, 151, 100}});
    const double peak = GENERATE(500, -500);
    const Heights hill = make_ground(grid, [&](Vec2 p) {
        return std::round(peak * std::exp(-std::pow(p.x - 180, 2) / 9000 - std::pow(p.y - 50, 2) / 4000));
    });
    const auto name = [](size_t tile) { return fmt::format("land/land_x{}_y0.r16", tile); };
    const auto save = [&](const Heights& whole) {
        for (size_t i = 0; i < tiles.size(); ++i) {
            Heights part(tiles[i]);
            paste(whole, part);
            write_raw16(name(i), part);
        }
    };
    const auto load = [&] {
        Heights whole(grid.window());
        for (size_t i = 0; i < tiles.size(); ++i) {
            Heights part = read_raw16(name(i), tiles[i].width);
            part.window = tiles[i];
            paste(part, whole);
        }
        return whole;
    };
    fs::create_directory("land");
    save(ground);
    write_file("roads.json", R"({"roads": [{"smoothing": 1, "points": [[5, 30], [295, 70]]}]})");
    const std::string bake =
        fmt::format("conform land roads.json land --size {}x100 --height-range 0:655.35", tiles[0].width);
    succeed(bake);

    Heights sculpted = load();
    int pits = 0;
    for (size_t i = 0; i < sculpted.values.size(); ++i) {
        sculpted.values[i] += hill.values[i];
        pits += std::abs(hill.values[i]) > 50 && std::abs(sculpted.values[i] - ground.values[i]) <= 2 ? 1 : 0;
    }
    REQUIRE(pits > 5);
    save(sculpted);
    succeed(bake + " --as-sculpt");
    succeed("restore land");
    const Heights restored = load();
    // The hill's foot is lost where it is within an engine's re-rounding.
    for (size_t i = 0; i < restored.values.size(); ++i) {
        CAPTURE(i % 301, i / 301);
        REQUIRE_THAT(restored.values[i], near(ground.values[i] + hill.values[i], 2));
    }
}

TEST_CASE("ground that was put back amid sculpting is the base there", "[history]") {
    const Scratch scratch;
    write_small_world();
    const Heights ground = read_raster("in.tif").samples;
    succeed("conform in.tif roads.json in.tif");
    const Window patch{44, 36, 12, 12};
    Heights expected = ground;
    for (double& height : expected.values) height += 2;
    paste(ground, expected, patch);
    edit_in_place("in.tif", [&](Heights& heights) {
        for (double& height : heights.values) height += 2;
        paste(ground, heights, patch);
    });
    succeed("restore in.tif --as-sculpt");
    const Heights restored = read_raster("in.tif").samples;
    for (size_t i = 0; i < restored.values.size(); ++i)
        REQUIRE_THAT(restored.values[i], near(expected.values[i], 1e-5));
}

TEST_CASE("nothing is overwritten that cannot be made again", "[history]") {
    const Scratch scratch;
    write_small_world();
    fs::copy("in.tif", "other.tif");
    require_refusal("conform in.tif roads.json other.tif", {"--overwrite"});
    succeed("conform other.tif roads.json ./other.tif");
    require_refusal("conform in.tif roads.json other.tif", {"in place", "--overwrite"});
    succeed("conform in.tif roads.json out.tif");
    succeed("conform in.tif roads.json out.tif --bed 0.2");
    require_refusal("restore out.tif in.tif", {"--overwrite"});
    edit_in_place("out.tif", [](Heights& heights) { heights(3, 3) += 1; });
    require_refusal("conform in.tif roads.json out.tif", {"edited", "--overwrite"});
    succeed("conform in.tif roads.json out.tif --overwrite");
    for (const char* outputs :
         {"out.tif --report roads.json", "out.tif --masks in.tif", "out.tif --colormap other.tif",
          "out.tif --report other.tif.restore", "new.tif --masks new.tif", "new.tif --masks new.diff.tif",
          "new.tif --report a.json --centerlines ./a.json"})
        require_refusal(fmt::format("conform in.tif roads.json {}", outputs), {"name"});
    require_refusal("verify out.tif --report out.tif", {"name another"});
    require_refusal("status out.tif roads.json --report roads.json", {"name another"});
    require_refusal("restore", {"other.tif", "out.tif"});
}

TEST_CASE("two names for one file are one file, and its permissions are kept", "[history]") {
    const Scratch scratch;
    write_small_world();
    const Heights before = read_raster("in.tif").samples;
    const auto private_file = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions("in.tif", private_file);
    fs::create_symlink("in.tif", "link.tif");
    succeed("conform in.tif roads.json link.tif");
    succeed("conform link.tif roads.json in.tif --bed 0.3");
    CHECK(fs::is_symlink("link.tif"));
    for (const char* name : {"in.tif", "in.diff.tif", "in.tif.restore"})
        CHECK(fs::status(name).permissions() == private_file);
    succeed("restore");
    CHECK(same(read_raster("in.tif").samples, before));
}

TEST_CASE("restore files can be kept elsewhere, and a bake without its own is refused", "[history]") {
    const Scratch scratch;
    write_small_world();
    write_raw16("in.raw", make_ground({100, 100}, [](Vec2 p) { return hills(p) * 100; }));
    require_refusal("conform in.raw roads.json in.raw --height-range 0:655 --as-sculpt",
                    {"--as-sculpt", "--history"});
    for (const std::string map : {"in.tif", "in.raw"}) {
        const std::string range = map == "in.raw" ? " --height-range 0:655" : "";
        succeed(fmt::format("conform {0} roads.json {0} --history kept/here{1}", map, range));
        CHECK(fs::exists("kept/here/" + map + ".restore"));
        require_refusal(fmt::format("conform {0} roads.json {0}{1}", map, range), {"--history", "--as-base"});
        succeed("restore --history kept/here");
        CHECK(fs::is_empty("kept/here"));
    }
    fs::create_directory("baked");
    for (int i = 0; i < 2; ++i)
        succeed("conform in.raw roads.json baked/in.raw --history kept --height-range 0:655");
    require_refusal("conform baked/in.raw roads.json in.raw --history kept --overwrite --height-range 0:655",
                    {"in.raw"});
}

TEST_CASE("maps of one name or one stem do not cost each other their history", "[history]") {
    const Scratch scratch;
    write_small_world();
    fs::create_directory("b");
    write_raster("b/in.tif", raster_of(100, 80, [](Vec2 p) { return hills(p) + 9; }));
    succeed("conform in.tif roads.json in.tif --history kept");
    const std::string first = read_file("kept/in.tif.restore");
    fs::create_directory("c");
    write_raster("c/in.tif", raster_of(100, 80, hills));
    require_refusal("conform c/in.tif roads.json c/in.tif --history kept", {"its own --history"});
    succeed("conform b/in.tif roads.json b/in.tif --history kept --as-base");
    CHECK((shell("cat kept/in.tif.restore.replaced-*").out == first));

    succeed("conform b/in.tif roads.json out.r32 --history kept");
    require_refusal("conform b/in.tif roads.json out.exr --history kept",
                    {"out.diff.tif", "out.r32", "--overwrite"});
    succeed("conform b/in.tif roads.json out.exr --history kept --overwrite");
    succeed("restore out.r32 --history kept");
    CHECK(fs::exists("out.diff.tif"));
}

TEST_CASE("a round trip through Unity leaves a bake up to date, and sculpting does not", "[history]") {
    const Scratch scratch;
    write_small_world();
    const auto through_unity = [](Heights samples) {
        for (double& sample : samples.values)
            sample = std::round(std::round(sample / 65536 * 32766) / 32766 * 65536);
        return samples;
    };
    write_raw16("in.raw", through_unity(make_ground({129, 129}, [](Vec2 p) { return hills(p) * 100; })));
    succeed("conform in.raw roads.json in.raw --engine unity --height-range 0:600");
    Heights exported = through_unity(read_raw16("in.raw", 129));
    REQUIRE_FALSE(same(exported, read_raw16("in.raw", 129)));
    write_raw16("in.raw", exported);
    succeed("status in.raw roads.json");
    succeed("conform in.raw roads.json in.raw");
    CHECK(same(read_raw16("in.raw", 129), exported));
    for (const auto& [col, row] : {std::pair(50, 42), std::pair(128, 128)}) {
        exported(col, row) += 5;
        write_raw16("in.raw", exported);
        CHECK(run("status in.raw").code == 1);
        exported(col, row) -= 5;
    }
}

TEST_CASE("a bake that comes back as the input, or with its samples rescaled, costs no ground", "[history]") {
    const Scratch scratch;
    write_small_world();
    write_raw16("in.raw", make_ground({100, 100}, [](Vec2 p) { return hills(p) * 655.35; }));
    succeed("conform in.raw roads.json out.raw --height-range 0:100");
    write_file("exported.raw", read_file("out.raw"));
    require_refusal("conform exported.raw roads.json out.raw --height-range 0:100",
                    {"already holds", "--as-base"});

    Heights rescaled = read_raw16("out.raw", 100);
    for (double& sample : rescaled.values) sample = std::round(sample / 2);
    write_raw16("out.raw", rescaled);
    require_refusal("restore out.raw --height-range 0:200 --as-sculpt", {"height range"});
}

}  // namespace pathground::test
