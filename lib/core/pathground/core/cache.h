#pragma once

#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace pathground {

/// Keeps the most recently used values up to a budget of bytes. Threads that ask for one value at the same
/// time share one load.
template <class Key, class Value>
class Cache {
public:
    using Shared = std::shared_ptr<const Value>;
    struct Loaded {
        Shared value;
        size_t bytes = 0;
    };

    explicit Cache(size_t budget) : budget_(budget) {}

    bool has(const Key& key) {
        const std::lock_guard lock(mutex_);
        return entries_.contains(key);
    }

    /// `load()` returns a Loaded. What it throws reaches everyone who asks for the key.
    template <class Load>
    Shared get(const Key& key, Load&& load) {
        std::unique_lock lock(mutex_);
        const auto [entry, is_new] = entries_.try_emplace(key);
        if (!is_new) {
            if (entry->second.loaded) order_.splice(order_.end(), order_, entry->second.age);
            const std::shared_future<Shared> future = entry->second.future;
            lock.unlock();
            return future.get();
        }
        std::promise<Shared> promise;
        entry->second.future = promise.get_future().share();
        lock.unlock();
        Loaded result;
        try {
            result = load();
        } catch (...) {
            promise.set_exception(std::current_exception());
            throw;
        }
        promise.set_value(result.value);
        lock.lock();
        entry->second.loaded = true;
        entry->second.bytes = result.bytes;
        entry->second.age = order_.insert(order_.end(), key);
        for (held_ += result.bytes; held_ > budget_ && order_.size() > fewest; order_.pop_front())
            held_ -= entries_.extract(order_.front()).mapped().bytes;
        return result.value;
    }

private:
    /// Four values meet at a corner, and work there needs them all, however large they are.
    static constexpr size_t fewest = 4;

    struct Entry {
        std::shared_future<Shared> future;
        typename std::list<Key>::iterator age;
        size_t bytes = 0;
        bool loaded = false;
    };

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
    std::list<Key> order_;
    size_t budget_, held_ = 0;
};

}  // namespace pathground
