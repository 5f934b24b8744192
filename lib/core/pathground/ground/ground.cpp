#include "pathground/ground/ground.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/ground/baker.h"
#include "pathground/ground/base_query.h"
#include "pathground/ground/session.h"
#include "pathground/roads/check.h"
#include "pathground/roads/place.h"

namespace pathground {
namespace {

std::vector<BlockId> all_blocks(const BlockStore& store) {
    return store.blocks_in(store.frame().grid.window());
}

int halo_of(std::span<const Footprint> footprints) {
    int lod = 0;
    for (const Footprint& footprint : footprints) lod = std::max(lod, std::min(footprint.lod, limits::lod));
    return halo_for(lod);
}

void add_blocks_reached_by(const Footprint& footprint, const BlockStore& store, int halo,
                           std::set<BlockId>& blocks) {
    const Grid& grid = store.frame().grid;
    Window covered;
    for (const Triangle& triangle : footprint.triangles) {
        Box box;
        for (const uint32_t corner : triangle) box.add(plan(footprint.vertices[corner]));
        const Window window = grid.around(box.grown(reach(footprint, grid.cell))).grown(halo);
        if (overlap(window, covered) == window) continue;
        covered = {};
        for (const BlockId id : store.blocks_in(window)) {
            blocks.insert(id);
            covered = store.terrains().size() == 1 ? hull(covered, store.window_of(id)) : Window{};
        }
    }
}

/// The blocks that conforming `blocks` reads.
std::vector<BlockId> with_neighbours(const BlockStore& store, const std::set<BlockId>& blocks, int halo) {
    std::set<BlockId> all;
    for (const BlockId id : blocks)
        for (const BlockId near : store.blocks_in(store.window_of(id).grown(halo))) all.insert(near);
    return {all.begin(), all.end()};
}

Scene scene_for(std::span<const BlockId> blocks, std::span<const Footprint> all, const BlockStore& store) {
    const Grid& grid = store.frame().grid;
    Window area;
    for (const BlockId id : blocks) area = hull(area, store.window_of(id));
    area = area.grown(halo_of(all));
    std::vector<const Footprint*> near;
    for (const Footprint& footprint : all)
        if (bounds(footprint).grown(reach(footprint, grid.cell)).overlaps(grid.box(area)))
            near.push_back(&footprint);
    parallel_for(near.size(), [&](size_t i) { require_sound(*near[i]); });
    return {std::move(near), grid, store.windows()};
}

/// A block as it is to be stored.
struct Redone {
    Samples was, fresh;  // Empty if its samples stay.
    Imprint imprint;
    BlockEntry entry;
    Ground::Tiles tiles;
};

std::optional<Redone> redo(BlockId id, const TiledGround& ground, const Baker& baker, const Scene& scene) {
    const BlockStore& store = ground.store();
    if (!store.has_imprint(id) && scene.fingerprint(store.window_of(id)) == 0)
        return Redone{.entry = {.stored_hash = store.stored_hash(id)}};
    if (baker.can_keep(id, scene)) return std::nullopt;
    BakedBlock baked = baker.bake(id, scene);
    Ground::Tiles tiles = baker.changes_in(id, baked.samples);
    return Redone{ground.block(id)->now, std::move(baked.samples), std::move(baked.imprint),
                  std::move(baked.entry), std::move(tiles)};
}

std::vector<SampleArray> arrays_of(std::vector<Heights>& terrains) {
    std::vector<SampleArray> arrays;
    for (Heights& terrain : terrains) {
        if (terrain.values.size() != terrain.window.size())
            fail("terrain {} needs one height for each texel of its window", arrays.size());
        arrays.push_back({terrain.values.data(), terrain.window, {SampleType::float64}});
    }
    return arrays;
}

}  // namespace

/// Runs a TiledGround and a Baker over the editor's arrays, and keeps what they make.
class Ground::State {
public:
    explicit State(Session opened) : session(std::move(opened)), store(*session.store) {}

    Tiles conform(const Network& network, const Settings& settings) {
        require_sound(store.frame().grid, store.terrains()[0].storage, settings.bed);
        const TiledGround ground(store, {Edits::judge});
        Baker baker = baker_for(ground, settings.bed);
        Design designed = design(network, baker.site());
        require_on_map(network, store.frame());
        const std::vector<BlockId> blocks = all_blocks(store);
        Tiles tiles = rebake(ground, baker, blocks, designed.footprints);
        for (const BlockId id : blocks)
            session.histories[id.terrain]->blocks[id.block].soundings = baker.soundings_in(id);
        *session.footprints = std::move(designed.footprints);
        session.parts = digest(network, ground.grid().cell);
        session.warnings = std::move(designed.warnings);
        session.settings = settings;
        return tiles;
    }

    Tiles conform(std::span<const Footprint> changed, std::span<const Footprint> all) {
        if (session.is_as_opened) return conform_all(TiledGround(store, {Edits::judge}), all);
        std::set<std::string> names;
        for (const Footprint& footprint : changed) names.insert(footprint.name);
        const auto is_changed = [&](const Footprint& footprint) { return names.contains(footprint.name); };
        std::vector<Footprint>& held = *session.footprints;
        std::vector<Footprint> fresh;
        std::copy_if(all.begin(), all.end(), std::back_inserter(fresh), is_changed);

        const int halo = std::max(halo_of(all), halo_of(held));
        std::set<BlockId> reached;
        for (const std::vector<Footprint>* list : {&fresh, &held})
            for (const Footprint& footprint : *list) {
                if (!is_changed(footprint)) continue;
                require_sound(footprint);
                add_blocks_reached_by(footprint, store, halo, reached);
            }
        const TiledGround ground(store,
                                 {.edits = Edits::judge, .scope = with_neighbours(store, reached, halo)});
        if (ground.was_examined()) return conform_all(ground, all);

        Tiles tiles =
            rebake(ground, baker_for(ground, session.settings.bed), {reached.begin(), reached.end()}, all);
        std::erase_if(held, is_changed);
        std::move(fresh.begin(), fresh.end(), std::back_inserter(held));
        forget_design();
        return tiles;
    }

    Tiles conform_all(const TiledGround& ground, std::span<const Footprint> all) {
        parallel_for(all.size(), [&](size_t i) { require_sound(all[i]); });
        Tiles tiles = rebake(ground, baker_for(ground, session.settings.bed), all_blocks(store), all);
        *session.footprints = std::vector(all.begin(), all.end());
        forget_design();
        return tiles;
    }

    Tiles settle(Edits edits) {
        if (edits == Edits::as_base) start_histories(session);
        query_.reset();
        const TiledGround ground(store, {edits});
        return rebake(ground, baker_for(ground, session.settings.bed), all_blocks(store),
                      *session.footprints);
    }

    std::vector<double> base_heights(std::span<const Vec2> places, bool clamp) {
        if (!query_) query_ = std::make_unique<BaseQuery>(store);
        return query_->heights(places, clamp);
    }

    Session session;
    const MemoryStore& store;

private:
    Baker baker_for(const TiledGround& ground, double bed) const {
        std::vector<BakeTarget> targets;
        for (size_t id = 0; id < session.histories.size(); ++id) targets.push_back({id, &ground.audit(), id});
        return {ground, std::move(targets), bed, store.blocks(0).tile_width};
    }

    void forget_design() {
        session.parts.clear();
        session.warnings.clear();
    }

    Tiles rebake(const TiledGround& ground, const Baker& baker, const std::vector<BlockId>& blocks,
                 std::span<const Footprint> all) {
        for (size_t id = 0; id < session.histories.size() && ground.was_examined(); ++id)
            ground.require_borders_agree(id);
        const Scene scene = scene_for(blocks, all, store);
        // All are conformed before any is stored, since each reads the border of its neighbours.
        auto redone =
            parallel_map(blocks.size(), [&](size_t i) { return redo(blocks[i], ground, baker, scene); });
        parallel_for(blocks.size(), [&](size_t i) {
            if (auto& block = redone[i]) keep(blocks[i], *block);
        });
        for (size_t id = 0; id < session.histories.size(); ++id)
            session.histories[id]->manifest.recipe = baker.recipe(id);
        session.is_as_opened = false;
        query_.reset();

        Tiles tiles;
        for (auto& block : redone)
            if (block) tiles.merge(block->tiles);
        return tiles;
    }

    void keep(BlockId id, Redone& block) const {
        if (!block.fresh.bytes.empty()) {
            store.write(id, block.was, block.fresh);
            block.entry.stored_hash = store.stored_hash(id);
        }
        MemoryHistory& history = *session.histories[id.terrain];
        history.imprints[id.block] =
            block.imprint.runs.empty() ? nullptr : std::make_shared<const Imprint>(std::move(block.imprint));
        history.blocks[id.block] = std::move(block.entry);
    }

    std::unique_ptr<BaseQuery> query_;
};

Ground::Ground() = default;
Ground::Ground(Ground&& other) noexcept = default;
Ground& Ground::operator=(Ground&& other) noexcept = default;
Ground::~Ground() = default;

Ground::Ground(const Ground& other) : heights_(other.heights_) {
    if (!other.present()) return;
    if (heights_.empty())
        fail("a ground over the caller's arrays cannot be copied; open its saved history on other arrays");
    state_ = std::make_unique<State>(copy_of(other.state_->session));
}

Ground& Ground::operator=(const Ground& other) { return *this = Ground(other); }

Ground::Ground(std::vector<Heights> terrains, const GroundOptions& options,
               const std::vector<Bytes>& histories)
    : heights_(std::move(terrains)), state_(over(arrays_of(heights_), options, histories).state_) {}

Ground Ground::over(std::vector<SampleArray> arrays, const GroundOptions& options,
                    const std::vector<Bytes>& histories) {
    Ground ground;
    if (!arrays.empty())
        ground.state_ = std::make_unique<State>(open_session(std::move(arrays), options, histories));
    return ground;
}

/// An editor may have assigned a terrain whole, which can move its heights in memory.
Ground::State& Ground::state() const {
    for (size_t id = 0; id < heights_.size(); ++id) {
        const Heights& terrain = heights_[id];
        if (terrain.window != state_->store.terrains()[id].window ||
            terrain.values.size() != terrain.window.size())
            fail("terrain {} has been resized; make a new Ground", id);
        state_->session.store->rebind(id, const_cast<double*>(terrain.values.data()));
    }
    return *state_;
}

const Grid& Ground::grid() const {
    static const Grid nothing;
    return present() ? state_->store.frame().grid : nothing;
}

double Ground::height(Vec2 place) const { return present() ? state().store.sample({&place, 1})[0] : unknown; }

double Ground::base_height(Vec2 place) const {
    return present() ? state().base_heights({&place, 1}, true)[0] : unknown;
}

Ground::Tiles Ground::conform(const Network& network) { return conform(network, settings()); }

Ground::Tiles Ground::conform(const Network& network, const Settings& settings) {
    return present() ? state().conform(network, settings) : Tiles{};
}

Ground::Tiles Ground::conform(std::span<const Footprint> changed, std::span<const Footprint> all) {
    return present() ? state().conform(changed, all) : Tiles{};
}

bool Ground::stale() const { return present() && !Audit(state().store).edited().empty(); }

Ground::Tiles Ground::settle(std::span<const Footprint> all) {
    return present() ? state().conform_all(TiledGround(state().store, {Edits::judge}), all) : Tiles{};
}

Ground::Tiles Ground::settle(Edits edits) { return present() ? state().settle(edits) : Tiles{}; }

Ground::Tiles Ground::restore() { return settle(std::span<const Footprint>{}); }

Bytes Ground::save(size_t terrain) const {
    if (!present()) return {};
    if (terrain >= state_->store.terrains().size()) fail("there is no terrain {}", terrain);
    return save_history(state().session, terrain);
}

const Settings& Ground::settings() const {
    static const Settings defaults = default_settings();
    if (const State* state = state_.get()) return state->session.settings;
    return defaults;
}

std::span<const Footprint> Ground::footprints() const {
    return present() ? std::span<const Footprint>(*state_->session.footprints) : std::span<const Footprint>{};
}

std::vector<Warning> Ground::warnings() const {
    return present() ? all_warnings(state_->session) : std::vector<Warning>{};
}

Site Ground::site() const {
    const auto sample = [this](std::span<const Vec2> places) {
        return present() ? state().base_heights(places, false) : std::vector(places.size(), unknown);
    };
    return {grid(), present() ? state_->store.terrains()[0].storage : Storage{}, settings().bed, sample};
}

}  // namespace pathground
