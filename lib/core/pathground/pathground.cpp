#include "pathground/pathground.h"

#include "pathground/core/fail.h"
#include "pathground/core/version.h"
#include "pathground/ground/ground.h"

// NOLINTNEXTLINE(readability-identifier-naming): the C interface's name
struct pathground_ground {
    pathground::Ground ground;
    // What the caller was last given pointers into.
    std::vector<pathground_tile> tiles;
    std::vector<pathground::Warning> warnings;
    std::vector<pathground_warning> warning_views;
    std::vector<pathground_mesh> meshes;
    pathground::Bytes history;
};

namespace pathground {
namespace {

static_assert(PATHGROUND_NO_CONVERGENCE == static_cast<int>(ErrorCode::no_convergence));
static_assert(PATHGROUND_AS_BASE == static_cast<int>(Edits::as_base));
static_assert(PATHGROUND_TUNNEL == static_cast<int>(Role::tunnel));
static_assert(sizeof(Vec3) == 3 * sizeof(double) && sizeof(Triangle) == 3 * sizeof(uint32_t));

/// Of a fixed size, so that reporting a failure cannot fail.
thread_local std::array<char, 2048> last_error{};

pathground_status report(pathground_status status, std::string_view message) {
    last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
    return status;
}

/// Runs `work` unless any of `needed` is null, and turns whatever it throws into a status.
template <class Work>
pathground_status guarded(std::initializer_list<const void*> needed, Work&& work) noexcept {
    try {
        if (std::find(needed.begin(), needed.end(), nullptr) != needed.end()) fail("an argument is NULL");
        work();
        return PATHGROUND_OK;
    } catch (const Error& error) {
        return report(static_cast<pathground_status>(error.code), error.what());
    } catch (const std::bad_alloc&) {
        return report(PATHGROUND_OUT_OF_MEMORY, "there is not enough memory");
    } catch (const std::exception& error) {
        return report(PATHGROUND_INTERNAL_ERROR, error.what());
    } catch (...) {
        return report(PATHGROUND_INTERNAL_ERROR, "an unknown failure");
    }
}

Ground ground_for(const pathground_options& given) {
    if (given.sample_type < PATHGROUND_FLOAT32 || given.sample_type > PATHGROUND_UINT16)
        fail("there is no sample type {}", given.sample_type);
    std::vector<Bytes> histories;
    if (given.history != nullptr || given.history_size > 0) {
        if (given.history == nullptr || given.history_size == 0)
            fail(ErrorCode::damaged_history, "the history is empty");
        const auto* bytes = static_cast<const std::byte*>(given.history);
        histories.emplace_back(bytes, bytes + given.history_size);
    }

    GroundOptions options;
    options.cell.x = given.cell_x != 0 ? given.cell_x : 1;
    options.cell.y = given.cell_y != 0 ? given.cell_y : options.cell.x;
    if (given.tile != 0) options.tile = given.tile;
    const bool has_range = given.lowest != 0 || given.highest != 0;
    if (has_range)
        options.storage = {SampleType::uint16, (given.highest - given.lowest) / 65535, given.lowest};

    Storage held{given.sample_type == PATHGROUND_FLOAT64 ? SampleType::float64 : SampleType::float32};
    if (given.sample_type == PATHGROUND_UINT16) {
        if (!has_range && histories.empty())
            fail("16-bit samples need the heights that 0 and 65535 stand for");
        held = has_range ? options.storage : Storage{SampleType::uint16};
    }
    return Ground::over({{given.samples, {0, 0, given.cols, given.rows}, held}}, options, histories);
}

void keep_tiles(const Ground::Tiles& tiles, pathground_ground& handle) {
    handle.tiles.clear();
    for (const auto& [terrain, window] : tiles)
        handle.tiles.push_back({window.col, window.row, window.width, window.height});
}

template <class T>
void hand_over(const std::vector<T>& list, const T** first, size_t* count) {
    *first = list.data();
    *count = list.size();
}

}  // namespace
}  // namespace pathground

using namespace pathground;

const char* pathground_version(void) { return version().data(); }

const char* pathground_last_error(void) { return last_error.data(); }

pathground_status pathground_create(const pathground_options* options, pathground_ground** ground) {
    pathground_ground* made = nullptr;
    const pathground_status status =
        guarded({options, ground}, [&] { made = new pathground_ground{ground_for(*options)}; });
    if (ground != nullptr)
        *ground = made;
    else
        delete made;
    return status;
}

void pathground_destroy(pathground_ground* ground) { delete ground; }

pathground_status pathground_conform(pathground_ground* ground, const char* roads, const char* settings) {
    return guarded({ground, roads}, [&] {
        const Settings wanted = settings != nullptr ? parse_settings(settings) : ground->ground.settings();
        keep_tiles(ground->ground.conform(parse_roads(roads, wanted), wanted), *ground);
    });
}

pathground_status pathground_settle(pathground_ground* ground, int32_t edits) {
    return guarded({ground}, [&] {
        if (edits < PATHGROUND_JUDGE || edits > PATHGROUND_AS_BASE)
            fail("there is no way {} to take edits", edits);
        keep_tiles(ground->ground.settle(static_cast<Edits>(edits)), *ground);
    });
}

pathground_status pathground_restore(pathground_ground* ground) {
    return guarded({ground}, [&] { keep_tiles(ground->ground.restore(), *ground); });
}

pathground_status pathground_changed_tiles(pathground_ground* ground, const pathground_tile** tiles,
                                           size_t* count) {
    return guarded({ground, tiles, count}, [&] { hand_over(ground->tiles, tiles, count); });
}

pathground_status pathground_is_stale(pathground_ground* ground, int32_t* stale) {
    return guarded({ground, stale}, [&] { *stale = ground->ground.stale() ? 1 : 0; });
}

pathground_status pathground_sample(pathground_ground* ground, double x, double y, double* base,
                                    double* height) {
    return guarded({ground}, [&] {
        if (base != nullptr) *base = ground->ground.base_height({x, y});
        if (height != nullptr) *height = ground->ground.height({x, y});
    });
}

pathground_status pathground_warnings(pathground_ground* ground, const pathground_warning** warnings,
                                      size_t* count) {
    return guarded({ground, warnings, count}, [&] {
        ground->warnings = ground->ground.warnings();
        ground->warning_views.clear();
        for (const Warning& warning : ground->warnings)
            ground->warning_views.push_back({warning.code.c_str(), warning.road.c_str(),
                                             warning.message.c_str(), warning.at.x, warning.at.y});
        hand_over(ground->warning_views, warnings, count);
    });
}

pathground_status pathground_meshes(pathground_ground* ground, const pathground_mesh** meshes,
                                    size_t* count) {
    return guarded({ground, meshes, count}, [&] {
        ground->meshes.clear();
        for (const Footprint& surface : ground->ground.footprints())
            if (is_shown(surface.role) && !surface.triangles.empty())
                ground->meshes.push_back({surface.name.c_str(), surface.material.c_str(),
                                          static_cast<int32_t>(surface.role), &surface.vertices[0].x,
                                          surface.vertices.size(), surface.triangles[0].data(),
                                          surface.triangles.size()});
        hand_over(ground->meshes, meshes, count);
    });
}

pathground_status pathground_save(pathground_ground* ground, const void** bytes, size_t* size) {
    return guarded({ground, bytes, size}, [&] {
        ground->history = ground->ground.save();
        *bytes = ground->history.data();
        *size = ground->history.size();
    });
}
