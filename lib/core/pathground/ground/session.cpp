#include "pathground/ground/session.h"

#include "pathground/conform/faults.h"
#include "pathground/conform/scene.h"
#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/ground/describe.h"
#include "pathground/ground/examine.h"
#include "pathground/ground/tiled_ground.h"
#include "pathground/history/bytes.h"
#include "pathground/history/restore_file.h"
#include "pathground/roads/check.h"

namespace pathground {

namespace {

std::string name_of_terrain(size_t terrain) { return fmt::format("terrain {}", terrain); }

Grid checked_grid(const std::vector<SampleArray>& arrays, Vec2 cell) {
    Grid grid{0, 0, cell};
    for (size_t id = 0; id < arrays.size(); ++id) {
        const Window& window = arrays[id].window;
        for (const int number : {window.col, window.row, window.width, window.height})
            if (number < 0 || number > limits::map_side || window.empty() || arrays[id].samples == nullptr)
                fail("terrain {} needs samples, and a window whose column, row and sides are from 0 to {}",
                     id, limits::map_side);
        require_sound(arrays[id].storage);
        grid.cols = std::max(grid.cols, window.end_col());
        grid.rows = std::max(grid.rows, window.end_row());
    }
    return grid;
}

bool needs_doubles(const SampleArray& array) {
    if (array.storage.type != SampleType::float64) return false;
    const std::span heights(static_cast<const double*>(array.samples), array.window.size());
    return std::any_of(heights.begin(), heights.end(), [](double height) {
        return std::abs(height) <= 1e30 && static_cast<float>(height) != height;
    });
}

Storage storage_for(const std::vector<SampleArray>& arrays, const GroundOptions& options) {
    const bool is_too_coarse =
        options.storage == Storage{} && std::any_of(arrays.begin(), arrays.end(), needs_doubles);
    return is_too_coarse ? Storage{SampleType::float64} : options.storage;
}

using Files = std::vector<std::shared_ptr<const RestoreFile>>;

Files open_files(size_t terrains, const std::vector<Bytes>& histories) {
    if (!histories.empty() && histories.size() != terrains)
        fail("there are {} histories for {} terrains; give one for each, empty if it is not baked",
             histories.size(), terrains);
    Files files(terrains);
    for (size_t id = 0; id < histories.size(); ++id)
        if (!histories[id].empty())
            files[id] = within(name_of_terrain(id),
                               [&] { return std::make_shared<const RestoreFile>(source_of(histories[id])); });
    return files;
}

/// The heights can be given back without them.
void take_settings(const Manifest& manifest, Session& session) {
    try {
        session.settings = settings_of(manifest);
    } catch (const Error& error) {
        session.warnings.push_back({"damaged", "", {}, error.what()});
    }
}

void take_over(const MemoryStore& saved, Session& session) {
    const Audit audit(saved);
    // In the files' own blocks, since those are what they know earlier bakes by.
    examine(audit, true);
    *session.footprints = recorded_footprints(saved).value_or(std::vector<Footprint>{});
    for (Warning& warning : recorded_warnings(saved)) session.warnings.push_back(std::move(warning));
    for (size_t id = 0; id < saved.terrains().size(); ++id) {
        const auto& file = saved.terrains()[id].history;
        if (!file) continue;
        MemoryHistory retiled = in_blocks_of(*session.store, id, audit);
        session.histories[id]->blocks = std::move(retiled.blocks);
        session.histories[id]->imprints = std::move(retiled.imprints);
        session.saved[id] = file->manifest;
        session.saved[id].earlier_blocks = earlier_blocks(file->manifest.earlier_blocks, file->blocks, {});
        for (const std::string& part : file->damaged)
            session.warnings.push_back(
                {"damaged",
                 "",
                 {},
                 fmt::format("the history of terrain {} has a damaged {} section; no height is lost", id,
                             part)});
    }

    session.is_as_opened = true;
}

/// What describes the bake as it is now, and what the last restore file said of the map that it belongs to.
Description describe_terrain(const Session& session, size_t terrain) {
    const Manifest& saved = session.saved[terrain];
    const Terrain& own = session.store->terrains()[terrain];
    // A history that the command wrote keeps its place in the world, unless this ground has another grid.
    const Frame& frame = session.store->frame();
    const bool has_its_grid = saved.window == own.window &&
                              saved.frame.grid.window() == frame.grid.window() &&
                              saved.frame.grid.cell == frame.grid.cell;
    std::vector<Warning> warnings = all_warnings(session);
    std::erase_if(warnings, [](const Warning& warning) { return warning.code == "damaged"; });
    Description description =
        describe_bake(has_its_grid ? saved.frame : frame, own.storage, {&own.window, 1},
                      {session.settings, session.parts, *session.footprints, warnings})[0];

    Manifest& manifest = description.manifest;
    manifest.in_place = true;
    // The map's file may carry the id of the bake that was opened, and only the command can change that.
    if (!saved.bake.empty()) manifest.bake = saved.bake;
    manifest.original = saved.original;
    manifest.original_is_half = saved.original_is_half;
    manifest.keep_type = saved.keep_type;
    manifest.map_flags = saved.map_flags;
    if (session.is_as_opened) {
        manifest.parts = saved.parts;
        manifest.road_options = saved.road_options;
        manifest.revision = saved.revision;
    }
    return description;
}

}  // namespace

Session copy_of(const Session& session) {
    Session copy = session;
    copy.footprints = std::make_shared<std::vector<Footprint>>(*session.footprints);
    std::vector<Terrain> terrains = session.store->terrains();
    for (size_t id = 0; id < terrains.size(); ++id) {
        terrains[id].history = copy.histories[id] = std::make_shared<MemoryHistory>(*session.histories[id]);
        copy.histories[id]->surfaces = copy.footprints;
    }
    copy.store = std::make_shared<MemoryStore>(session.store->frame(), terrains, session.store->arrays(),
                                               session.store->blocks(0).tile_width);
    return copy;
}

void start_histories(Session& session) {
    for (size_t terrain = 0; terrain < session.histories.size(); ++terrain) {
        MemoryHistory& history = *session.histories[terrain];
        const size_t count = session.store->blocks(terrain).count();
        history.manifest.recipe = 0;
        history.imprints.assign(count, nullptr);
        history.blocks = parallel_map(count, [&](size_t block) {
            return BlockEntry{.stored_hash = session.store->stored_hash({terrain, block})};
        });
    }
}

Session open_session(std::vector<SampleArray> arrays, const GroundOptions& options,
                     const std::vector<Bytes>& histories) {
    const Grid grid = checked_grid(arrays, options.cell);
    require_sound(grid, options.storage, options.bed);
    if (options.tile < 1 || options.tile > limits::map_side)
        fail("a tile is from 1 to {} texels on a side", limits::map_side);
    const Frame frame{grid, {{}, {grid.cell.x, 0}, {0, grid.cell.y}}};

    const Files files = open_files(arrays.size(), histories);
    const auto baked =
        std::find_if(files.begin(), files.end(), [](const auto& file) { return file != nullptr; });
    const bool is_baked = baked != files.end();
    const Storage storage = is_baked ? (*baked)->manifest.storage : storage_for(arrays, options);
    Session session{.settings = default_settings()};
    session.settings.bed = options.bed;
    if (is_baked) take_settings((*baked)->manifest, session);

    std::vector<Terrain> terrains, saved;
    for (size_t id = 0; id < arrays.size(); ++id) {
        SampleArray& array = arrays[id];
        if (files[id])
            within(name_of_terrain(id),
                   [&] { require_own_history(files[id]->manifest, array.window, storage.type); });
        if (is_baked && is_whole(array.storage.type) && array.storage.type != storage.type)
            fail(ErrorCode::foreign_history,
                 "terrain {} holds whole numbers, and its history is of another type of sample", id);
        if (is_baked && array.storage.type == storage.type && storage.type != SampleType::float64)
            array.storage = storage;

        MemoryHistory& history = *session.histories.emplace_back(std::make_shared<MemoryHistory>());
        history.manifest = {.window = array.window, .storage = storage, .original = storage, .frame = frame};
        history.surfaces = session.footprints;
        session.saved.push_back(history.manifest);
        terrains.push_back({name_of_terrain(id), array.window, storage, session.histories.back()});
        saved.push_back({name_of_terrain(id), array.window, storage, files[id]});
    }
    session.store = std::make_shared<MemoryStore>(frame, terrains, arrays, options.tile);
    start_histories(session);
    if (is_baked) take_over(MemoryStore(frame, saved, arrays, block_side), session);

    if (arrays.size() > 1) {
        const TiledGround ground(*session.store, {Edits::as_sculpt});
        for (size_t id = 0; id < arrays.size(); ++id) ground.require_borders_agree(id);
    }
    return session;
}

std::vector<Warning> all_warnings(const Session& session) {
    std::vector<Warning> all = session.warnings;
    Measures measures;
    for (const auto& history : session.histories) measures.add(total_measures(history->blocks));
    if (measures.floating.empty() && measures.trespasses.empty()) return all;
    for (Warning& warning : warnings_from(measures, Scene(*session.footprints, session.store->frame().grid)))
        all.push_back(std::move(warning));
    return all;
}

Bytes save_history(Session& session, size_t terrain) {
    const MemoryHistory history =
        in_blocks_of(session.store->with_block_side(block_side), terrain, Audit(*session.store));
    auto [manifest, footprints] = describe_terrain(session, terrain);
    std::vector<uint64_t>& earlier = session.saved[terrain].earlier_blocks;
    manifest.earlier_blocks = earlier_blocks(earlier, {}, history.blocks);
    earlier = earlier_blocks(earlier, history.blocks, {});

    const auto packed = parallel_map(history.blocks.size(), [&](size_t block) {
        return history.imprints[block] ? pack_imprint(*history.imprints[block]) : Bytes{};
    });
    ByteWriter out;
    RestoreWriter writer([&](ByteView bytes) { out.raw(bytes); });
    for (size_t block = 0; block < packed.size(); ++block) {
        BlockEntry entry = history.blocks[block];
        entry.stored_hash = 0;  // It is of this ground's arrays, and says nothing of a file.
        writer.add(std::move(entry), packed[block]);
    }
    writer.finish(manifest, footprints);
    return std::move(out.bytes);
}

}  // namespace pathground
