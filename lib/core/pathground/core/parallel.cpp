#include "pathground/core/parallel.h"

#include <atomic>
#include <exception>
#include <mutex>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace pathground {

size_t thread_count() {
    // An arena's size takes no account of a global limit.
    return std::min(static_cast<size_t>(tbb::this_task_arena::max_concurrency()),
                    tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
    if (count == 1) return work(0);
    std::mutex mutex;
    std::exception_ptr error;
    std::atomic<size_t> failed = count;
    // In a context of its own, or a failure in an outer task would cancel the rest of this loop unnoticed.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    // Isolated, so that a thread waiting here never picks up an outer task that needs a lock it holds.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(
            size_t{0}, count,
            [&](size_t i) {
                try {
                    if (i < failed) work(i);
                } catch (...) {
                    const std::lock_guard lock(mutex);
                    if (i < failed) {
                        failed = i;
                        error = std::current_exception();
                    }
                }
            },
            context);
    });
    if (error) std::rethrow_exception(error);
}

void ordered_pipeline(size_t count, const std::function<std::function<void()>(size_t)>& work) {
    using Step = std::function<void()>;
    size_t next = 0;
    std::exception_ptr failure;
    std::atomic<bool> has_failed = false;
    const auto issue = [&](tbb::flow_control& control) {
        if (next == count || has_failed) control.stop();
        return next++;
    };
    const auto compute = [&](size_t i) -> Step {
        try {
            return work(i);
        } catch (...) {
            return [error = std::current_exception()] { std::rethrow_exception(error); };
        }
    };
    // TBB would leak the steps in flight if an exception passed through it.
    const auto finish = [&](const Step& step) {
        try {
            if (!has_failed) step();
        } catch (...) {
            failure = std::current_exception();
            has_failed = true;
        }
    };
    const auto in_flight = 8 * thread_count();
    tbb::parallel_pipeline(in_flight,
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, issue) &
                               tbb::make_filter<size_t, Step>(tbb::filter_mode::parallel, compute) &
                               tbb::make_filter<Step, void>(tbb::filter_mode::serial_in_order, finish));
    if (failure) std::rethrow_exception(failure);
}

}  // namespace pathground
