#include "pathground/evidence/remains.h"

#include "pathground/core/groups.h"
#include "pathground/core/parallel.h"
#include "pathground/evidence/patches.h"

namespace pathground {

namespace {

/// Texels round a square that are read with it, so that regions are judged alike from both sides of its edge.
constexpr int context = 32;

using Texel = std::array<int, 2>;
using LevelSource = std::function<Levels(const Window&)>;

/// A square as it is examined. It is made again when it is needed, so that memory does not follow the edits.
struct Survey {
    Levels levels;
    Tile<Fate> fates;
    Pieces pieces;

    Survey(const Window& square, const LevelSource& levels_in, const Precision& precision)
        : levels(levels_in(square.grown(context))),
          fates(find_fates(levels, precision)),
          pieces(find_pieces(square, levels, fates, precision)) {}
};

struct Summary {
    std::vector<Patch> pieces;
    std::vector<std::pair<Texel, size_t>> rim;  // The edited texels on the square's edge, and their pieces.
    uint64_t put_back = 0, levelled = 0, baked = 0;
};

Summary summary_of(const Window& square, Survey survey) {
    Summary summary{std::move(survey.pieces.list)};
    const Window inner = square.grown(-1);
    for (int row = square.row; row < square.end_row(); ++row)
        for (int col = square.col; col < square.end_col(); ++col) {
            const Fate fate = survey.fates(col, row);
            summary.put_back += fate == Fate::put_back ? 1 : 0;
            summary.levelled += fate == Fate::levelled ? 1 : 0;
            summary.baked += fate == Fate::baked ? 1 : 0;
            if (fate == Fate::edited && !inner.contains(col, row))
                summary.rim.emplace_back(Texel{col, row}, survey.pieces.numbers(col, row) - 1);
        }
    return summary;
}

/// Joins pieces that touch across the edges of squares. They are numbered through all the squares, from
/// `firsts`.
Groups join_pieces(const std::vector<Summary>& summaries, const std::vector<size_t>& firsts) {
    std::vector<std::pair<Texel, size_t>> rims;
    for (size_t i = 0; i < summaries.size(); ++i)
        for (const auto& [texel, piece] : summaries[i].rim) rims.emplace_back(texel, firsts[i] + piece);
    std::sort(rims.begin(), rims.end());

    Groups groups(firsts.back());
    for (const auto& [texel, piece] : rims)
        for (const auto& [cols, rows] : directions) {
            const Texel next{texel[0] + cols, texel[1] + rows};
            const auto found = std::lower_bound(rims.begin(), rims.end(), std::pair(next, size_t{0}));
            if (found != rims.end() && found->first == next) groups.join(piece, found->second);
        }
    return groups;
}

struct Verdict {
    Reading reading = Reading::sculpted;
    double level = 0;  // That the patch fades to.
};

/// The share of the imprint that is left where a soft brush has moved the ground part of the way to `target`.
/// Where the two were nearly at one height, the texel's own move says little, and its neighbours' are added.
template <class Target>
double share_under_brush(const Survey& survey, int col, int row, const Precision& precision,
                         Target&& target) {
    constexpr int widest = 8;
    // A float's step shrinks with its size, and most ground is far lower than the precision allows for.
    const double own_step = std::max(std::abs(survey.levels.after(col, row)), 1.0) * 0x1p-23;
    const double enough = precision.is_fine ? 60 * own_step : 30 * precision.noise();
    double moved = 0, way = 0;
    for (int radius = 0; radius <= widest && way < enough * enough; ++radius) {
        const Window near = Window{col, row, 1, 1}.grown(radius);
        moved = way = 0;
        for (int r = near.row; r < near.end_row(); ++r)
            for (int c = near.col; c < near.end_col(); ++c) {
                if (survey.fates(c, r) != Fate::edited) continue;
                const double after = survey.levels.after(c, r), to_go = target(c, r) - after;
                moved += (survey.levels.now(c, r) - after) * to_go;
                way += to_go * to_go;
            }
    }
    return way > 0 ? std::clamp(1 - moved / way, 0.0, 1.0) : 1;
}

/// Eases the imprint in over the width of a usual brush's soft edge, which at least leaves no step.
double share_by_distance(const Survey& survey, int col, int row) {
    constexpr int brush_edge = 12;
    const Window near = Window{col, row, 1, 1}.grown(brush_edge);
    double nearest = brush_edge;
    for (int r = near.row; r < near.end_row(); ++r)
        for (int c = near.col; c < near.end_col(); ++c)
            if (survey.fates(c, r) == Fate::levelled || survey.fates(c, r) == Fate::put_back)
                nearest = std::min(nearest, length(Vec2{1.0 * (c - col), 1.0 * (r - row)}));
    return smoothstep(nearest / brush_edge);
}

double share_at(const Survey& survey, int col, int row, std::span<const Verdict> verdicts,
                const Precision& precision) {
    const Fate fate = survey.fates(col, row);
    if (fate != Fate::edited) return fate == Fate::put_back || fate == Fate::levelled ? 0 : 1;
    const Verdict& verdict = verdicts[survey.pieces.numbers(col, row) - 1];
    if (verdict.reading == Reading::fades_to_level)
        return share_under_brush(survey, col, row, precision, [&](int, int) { return verdict.level; });
    if (verdict.reading == Reading::fades_to_base)
        return share_under_brush(survey, col, row, precision, survey.levels.before);
    if (verdict.reading == Reading::fades_by_distance) return share_by_distance(survey, col, row);
    return verdict.reading == Reading::wiped ? 0 : 1;
}

std::vector<uint8_t> shares_in(const Window& square, const Summary& summary,
                               std::span<const Verdict> verdicts, const LevelSource& levels_in,
                               const Precision& precision) {
    const auto all_are = [&](Reading reading) {
        return std::all_of(verdicts.begin(), verdicts.end(),
                           [&](const Verdict& v) { return v.reading == reading; });
    };
    if (summary.put_back + summary.levelled == 0 && all_are(Reading::sculpted)) return {};
    if (summary.baked == 0 && all_are(Reading::wiped)) return {0};

    const Survey survey(square, levels_in, precision);
    std::vector<uint8_t> shares;
    for (int row = square.row; row < square.end_row(); ++row)
        for (int col = square.col; col < square.end_col(); ++col)
            shares.push_back(static_cast<uint8_t>(
                std::lround(Remains::all * share_at(survey, col, row, verdicts, precision))));
    return shares;
}

template <class Sample>
void take_out_as(const Imprint& imprint, const Window& block, const Storage& storage, const Remains& remains,
                 Unbaked& result) {
    const Rounder in_samples({storage.type, 1, 0, storage.no_data});
    const double tolerance = rerounding(storage);
    const bool is_all_there = remains.is_whole_in(block);
    std::byte* samples = result.base.bytes.data();
    size_t texel = 0, k = 0;
    for (const auto& [skip, length] : imprint.runs) {
        texel += skip;
        for (const size_t end = texel + length; texel < end; ++texel, ++k) {
            const auto base = load<Sample>(imprint.before.data(), k);
            const auto before = static_cast<double>(base);
            const auto after = static_cast<double>(load<Sample>(imprint.after.data(), k));
            const auto now = static_cast<double>(load<Sample>(samples, texel));
            const bool is_baked = std::abs(now - after) <= tolerance;
            result.moved += is_baked ? 0 : 1;
            result.standing += is_baked && std::abs(now - after) <= std::abs(now - before) ? 1 : 0;
            const int offset = static_cast<int>(texel);
            const double share = is_all_there ? 1
                                              : remains.at(block.col + offset % block.width,
                                                           block.row + offset / block.width) /
                                                    double{Remains::all};

            if ((share == 1 && is_baked) || (share == 0 && std::abs(now - before) <= tolerance))
                store(samples, texel, base);
            else if (share > 0 && !is_no_data(now, storage) && !is_no_data(before, storage))
                store(samples, texel,
                      static_cast<Sample>(
                          in_samples.sample(now - share * (after - before), Rounding::nearest)));
        }
    }
}

}  // namespace

uint8_t Remains::at(int col, int row) const {
    const size_t square = squares.at(col, row);
    const auto found = shares.find(square);
    if (found == shares.end()) return all;
    return found->second[found->second.size() == 1 ? 0 : squares[square].index(col, row)];
}

bool Remains::is_whole_in(const Window& window) const {
    if (shares.empty()) return true;
    const std::vector<size_t> touched = squares.touching(window);
    return std::none_of(touched.begin(), touched.end(),
                        [&](size_t square) { return shares.contains(square); });
}

Findings find_remains(const Window& whole, const std::vector<size_t>& edited, const LevelSource& levels_in,
                      const Storage& storage, bool must_decide) {
    const Precision precision = precision_of(storage);
    const Tiling squares{whole, block_side, block_side};
    const std::vector<Summary> summaries = parallel_map(edited.size(), [&](size_t i) {
        return summary_of(squares[edited[i]], Survey(squares[edited[i]], levels_in, precision));
    });

    Findings findings{{squares}};
    std::vector<Patch> patches;
    std::vector<size_t> firsts{0};
    for (const Summary& summary : summaries) {
        patches.insert(patches.end(), summary.pieces.begin(), summary.pieces.end());
        firsts.push_back(patches.size());
        findings.put_back_texels += summary.put_back;
    }
    Groups groups = join_pieces(summaries, firsts);
    for (size_t piece = 0; piece < patches.size(); ++piece)
        if (groups.of(piece) != piece) patches[groups.of(piece)].add(patches[piece]);

    std::vector<Verdict> verdicts;
    size_t largest_unclear = 0;
    for (size_t piece = 0; piece < patches.size(); ++piece) {
        const Patch& patch = patches[groups.of(piece)];
        verdicts.push_back({read_patch(patch, precision, must_decide), patch.highest_level});
        if (verdicts.back().reading != Reading::unclear || patch.texels <= largest_unclear) continue;
        largest_unclear = patch.texels;
        findings.unclear = patch.first;
    }

    auto shares = parallel_map(edited.size(), [&](size_t i) {
        const auto own = std::span(verdicts).subspan(firsts[i], firsts[i + 1] - firsts[i]);
        return shares_in(squares[edited[i]], summaries[i], own, levels_in, precision);
    });
    for (size_t i = 0; i < edited.size(); ++i)
        if (!shares[i].empty()) findings.remains.shares[edited[i]] = std::move(shares[i]);
    return findings;
}

Unbaked take_out(const Imprint& imprint, const Samples& now, const Window& block, const Storage& storage,
                 const Remains& remains) {
    Unbaked result{now};
    with_sample_type(storage.type, [&](auto zero) {
        take_out_as<decltype(zero)>(imprint, block, storage, remains, result);
    });
    return result;
}

}  // namespace pathground
