#include "pathground/conform/blend_kernel.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pathground/conform/blend_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pathground::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Holds the texels in an edge's shoulder, and notes its say in those that are close to it.
template <class Tag, class Vector>
HWY_INLINE void add_close_edge(Tag tag, const KernelEdge& edge, Vector distance, Vector height, Vector offset,
                               Vector open, Patch& patch, size_t i) {
    const auto all = [&](float value) HWY_ATTR { return hn::Set(tag, value); };
    const auto load = [&](const PatchValues& values) HWY_ATTR { return hn::Load(tag, &values[i]); };
    // The nearest edge wins, and of two as near, the lower.
    const auto nearest = load(patch.nearest), held = load(patch.held);
    const auto closer =
        hn::Or(hn::Lt(distance, nearest), hn::And(hn::Eq(distance, nearest), hn::Lt(height, held)));
    const auto holds = hn::And(hn::And(closer, hn::Gt(open, all(0))), hn::Le(distance, all(edge.shoulder)));
    hn::Store(hn::IfThenElse(holds, distance, nearest), tag, &patch.nearest[i]);
    hn::Store(hn::IfThenElse(holds, height, held), tag, &patch.held[i]);

    if (edge.margin == 0) return;

    const auto left = hn::Mul(open, hn::Max(hn::Sub(all(edge.shoulder + edge.margin), distance), all(0)));
    const auto closeness = hn::Mul(left, all(1 / edge.margin));
    hn::Store(hn::IfThenElse(hn::Gt(closeness, load(patch.closeness)), hn::Sub(height, load(patch.base)),
                             load(patch.closest)),
              tag, &patch.closest[i]);
    hn::Store(hn::Max(closeness, load(patch.closeness)), tag, &patch.closeness[i]);
    const auto root = hn::Div(left, hn::Mul(hn::Add(distance, all(0.01F)), all(edge.shoulder + edge.margin)));
    const auto w = hn::Mul(hn::Mul(root, root), all(edge.length));
    hn::Store(hn::Add(load(patch.close_weights), w), tag, &patch.close_weights[i]);
    hn::Store(hn::Add(load(patch.close_weighted), hn::Mul(w, offset)), tag, &patch.close_weighted[i]);
}

/// docs/conforming.md derives the formula, with the same names.
void add_edge_vectorised(const KernelEdge& edge, const PatchPlaces& places, const PatchVisit* visits,
                         size_t count) {
    const hn::CappedTag<float, patch_size> tag;
    const auto all = [&](float value) HWY_ATTR { return hn::Set(tag, value); };
    const auto zero = all(0), one = all(1), tiny = all(1e-5F);
    const auto run_x = all(edge.run_x), run_y = all(edge.run_y);
    const auto per_length2 = all(1 / (edge.length * edge.length));
    const auto per_falloff = all(1 / edge.falloff);
    // A bank runs straight for most of its reach, and is then brought down to the ground whatever it takes.
    const auto straight = all(0.85F * edge.max_falloff), per_rest = all(1 / (0.15F * edge.max_falloff));
    const float toe = edge.falloff / 4;

    for (size_t v = 0; v < count; ++v) {
        Patch& patch = *visits[v].patch;
        for (size_t i = 0; i < patch_size; i += hn::Lanes(tag)) {
            const auto load = [&](const PatchValues& values) HWY_ATTR { return hn::Load(tag, &values[i]); };
            const auto x = hn::Add(load(places.x), all(visits[v].x));
            const auto y = hn::Add(load(places.y), all(visits[v].y));
            const auto along = hn::Mul(hn::Add(hn::Mul(x, run_x), hn::Mul(y, run_y)), per_length2);
            const auto t = hn::Min(hn::Max(along, zero), one);
            const auto dx = hn::Sub(x, hn::Mul(t, run_x)), dy = hn::Sub(y, hn::Mul(t, run_y));
            const auto distance = hn::Sqrt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)));
            const auto height = hn::Add(all(edge.height), hn::Mul(t, all(edge.rise)));

            const auto offset = hn::Sub(height, load(patch.base));
            auto open = one;
            for (const KernelStop& stop : edge.stops) {
                const auto past = hn::Add(hn::Add(hn::Mul(x, all(stop.per_x)), hn::Mul(y, all(stop.per_y))),
                                          all(stop.at_start));
                const auto is_stopped = hn::Gt(hn::Mul(offset, all(stop.sign)), zero);
                open = hn::IfThenElse(is_stopped, hn::Min(open, hn::Max(hn::Sub(one, past), zero)), open);
            }

            const auto beyond = hn::Sub(hn::Min(hn::Max(along, all(edge.first)), all(edge.last)), t);
            const auto carried = hn::Min(hn::Add(offset, hn::Mul(beyond, all(edge.rise))), all(edge.highest));
            if (visits[v].is_close) add_close_edge(tag, edge, distance, height, carried, open, patch, i);

            // Blend: the gentler of an ease over the falloff and a bank at the limiting slope.
            const auto d = hn::Max(hn::Sub(distance, all(edge.shoulder)), tiny);
            const auto d2 = hn::Mul(d, d);
            const auto a = hn::Max(hn::Abs(offset), tiny);
            const auto g = hn::IfThenElse(hn::Gt(offset, zero), all(edge.fill_slope), all(edge.cut_slope));
            const auto u = hn::Mul(d, per_falloff);
            const auto eased =
                hn::IfThenElse(hn::Lt(u, one), hn::Mul(hn::Mul(u, u), hn::Sub(all(3), hn::Add(u, u))), one);
            const auto ease = hn::Mul(a, eased);
            const auto run =
                hn::IfThenElse(hn::Lt(d, all(toe)), hn::Mul(d2, all(0.5F / toe)), hn::Sub(d, all(toe / 2)));
            const auto late = hn::Mul(hn::Max(hn::Sub(d, straight), zero), per_rest);
            const auto room = hn::Sub(one, hn::Mul(late, late));
            const auto bank = hn::Div(hn::Mul(g, run), hn::Max(room, all(1e-12F)));
            const auto lesser = hn::Min(ease, bank);
            const auto widest = hn::Min(hn::Mul(g, all(edge.falloff / 2)),
                                        hn::Mul(hn::Sub(all(edge.max_falloff), d), all(0.1F)));
            const auto k = hn::Max(hn::Min(widest, hn::Mul(lesser, hn::Mul(eased, all(0.5F)))), all(1e-25F));
            const auto fillet = hn::Max(hn::Sub(k, hn::Abs(hn::Sub(ease, bank))), zero);
            // 1 - drop / a, with the two divisions folded into one.
            const auto k4 = hn::Mul(k, all(4));
            const auto left = hn::Add(hn::Mul(hn::Sub(a, lesser), k4), hn::Mul(fillet, fillet));
            const auto s = hn::IfThenElseZero(hn::Gt(room, zero),
                                              hn::Mul(open, hn::Max(hn::Div(left, hn::Mul(a, k4)), zero)));
            const auto w = hn::Div(hn::Mul(s, all(edge.length)), d2);
            hn::Store(hn::Max(load(patch.strongest), s), tag, &patch.strongest[i]);
            hn::Store(hn::Add(load(patch.weights), w), tag, &patch.weights[i]);
            hn::Store(hn::Add(load(patch.weighted), hn::Mul(w, carried)), tag, &patch.weighted[i]);
        }
    }
}

}  // namespace pathground::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pathground {

HWY_EXPORT(add_edge_vectorised);

void add_edge(const KernelEdge& edge, const PatchPlaces& places, std::span<const PatchVisit> visits) {
    HWY_DYNAMIC_DISPATCH(add_edge_vectorised)(edge, places, visits.data(), visits.size());
}

}  // namespace pathground
#endif
