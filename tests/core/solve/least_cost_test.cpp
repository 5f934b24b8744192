#include "pathground/solve/least_cost.h"

#include "support/catch.h"
#include "support/ground.h"

namespace pathground::test {
namespace {

/// Targets and limits along chains of 3 to 60 unknowns, and a few between any two places.
std::vector<Term> random_terms(Random& random, uint32_t& size) {
    std::vector<uint32_t> firsts;
    for (size_t chains = 1 + random.below(8); chains > 0; --chains, size += 2)
        for (size_t left = 1 + random.below(58); left > 0; --left) firsts.push_back(size++);
    const auto sum_at = [&](uint32_t first) {
        return Sum{first, {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}};
    };
    std::vector<Term> terms;
    const auto add = [&](const Sum& plus, const Sum& minus) {
        const double value = random.between(-3, 3), play = random.below(2) == 0 ? 0 : random.between(0.1, 4);
        terms.push_back({plus, value - play, value + play, play > 0 ? 1000.0 : 1.0, minus});
    };
    for (const uint32_t first : firsts) add(sum_at(first), {});
    for (size_t links = random.below(12); links > 0; --links)
        add(sum_at(firsts[random.below(firsts.size())]), sum_at(firsts[random.below(firsts.size())]));
    return terms;
}

}  // namespace

TEST_CASE("the least cost is where the terms' pulls cancel, on any tangle of chains", "[solve]") {
    constexpr double stay = 0.01;
    for (uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        uint32_t size = 0;
        const std::vector<Term> terms = random_terms(random, size);
        Cost cost(size, 2);
        for (uint32_t i = 0; i < size; ++i) cost.targets.hessian.add(i, i, stay);
        for (const Term& term : terms) cost.add(term.has_minus() ? 1 : random.below(2), term, 0);
        const Values x = least_cost(std::move(cost));

        // The cost is convex, so a gradient of zero, worked out from the terms alone, proves the minimum.
        Values gradient;
        for (const double value : x) gradient.push_back(stay * value);
        for (const Term& term : terms)
            for (uint32_t k = 0; k < 3; ++k) {
                const double pull = term.stiffness * term.excess(term.of(x));
                gradient[term.plus.first + k] += pull * term.plus.weights[k];
                gradient[term.minus.first + k] -= pull * term.minus.weights[k];
            }
        const auto [least, most] = std::minmax_element(gradient.begin(), gradient.end());
        REQUIRE(std::max(-*least, *most) < 1e-6);
    }
}

TEST_CASE("a solve that breaks down, or runs out of rounds, is an error", "[solve]") {
    Cost singular(3, 1);
    singular.add(0, {{0, {1, -1, 0}}, 2, 2, 1}, 0);
    CHECK(refusal_of([&] { least_cost(singular); }) == ErrorCode::no_convergence);

    Cost limited(3, 1);
    for (uint32_t i = 0; i < 3; ++i) limited.targets.hessian.add(i, i, 1);
    limited.add(0, {{0, {1, 0, 0}}, 1, 2, 1000}, 0);
    CHECK(refusal_of([&] { least_cost(limited, 0); }) == ErrorCode::no_convergence);
    CHECK_THAT(least_cost(limited)[0], near(1000.0 / 1001, 1e-9));
}

}  // namespace pathground::test
