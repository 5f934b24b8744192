#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace pathground {

/// How many threads may work at once.
size_t thread_count();

/// Calls `work(i)` for each i below `count` on TBB's threads. If several throw, the lowest i's error is
/// the one that the caller sees, whatever the number of threads.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

inline void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second) {
    parallel_for(2, [&](size_t i) { (i == 0 ? first : second)(); });
}

/// The results of `work(i)`, in order.
template <class Work>
auto parallel_map(size_t count, Work&& work) {
    std::vector<std::invoke_result_t<Work, size_t>> results(count);
    parallel_for(count, [&](size_t i) { results[i] = work(i); });
    return results;
}

/// The lists that `work(i)` returns, end to end.
template <class Work>
auto parallel_concat(size_t count, Work&& work) {
    std::invoke_result_t<Work, size_t> all;
    for (auto& part : parallel_map(count, work)) std::move(part.begin(), part.end(), std::back_inserter(all));
    return all;
}

/// Calls `work(i)` in parallel, and what each call returns one at a time in the order of i. Only a few
/// items are in flight, which bounds memory.
void ordered_pipeline(size_t count, const std::function<std::function<void()>(size_t)>& work);

}  // namespace pathground
