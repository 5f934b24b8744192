// Loaded into pathground with LD_PRELOAD. At the Nth write, sync, rename or delete, counted from 1 in
// FAULT_AT, it does what FAULT says: "kill", "interrupt", or "full", after which every write and sync fails.
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>

#include <dlfcn.h>
#include <unistd.h>

namespace {

bool fails(bool needs_space) {
    static std::atomic<long> count = 0;
    const char *at = std::getenv("FAULT_AT"), *fault = std::getenv("FAULT");
    if (at == nullptr || fault == nullptr) return false;
    const long past = ++count - std::atol(at);
    if (past == 0) std::fputs("the fault struck\n", stderr);
    if (std::string_view(fault) == "full") {
        errno = ENOSPC;
        return past == 0 || (past > 0 && needs_space);
    }
    if (past != 0) return false;
    kill(getpid(), std::string_view(fault) == "kill" ? SIGKILL : SIGINT);
    const timespec moment{0, 30'000'000};  // For the signal to land here, and not after the last step.
    nanosleep(&moment, nullptr);
    return false;
}

template <class Result, class... Arguments>
Result pass_on(const char* name, bool needs_space, Arguments... arguments) {
    return fails(needs_space)
               ? -1
               : reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// The names are given apart from the C library's own declarations, which differ from system to system.
ssize_t faulty_pwrite(int file, const void* data, size_t size, off_t offset) __asm__("pwrite");
ssize_t faulty_pwrite64(int file, const void* data, size_t size, off_t offset) __asm__("pwrite64");
int faulty_fsync(int file) __asm__("fsync");
int faulty_rename(const char* from, const char* to) __asm__("rename");
int faulty_remove(const char* path) __asm__("remove");

ssize_t faulty_pwrite(int file, const void* data, size_t size, off_t offset) {
    return pass_on<ssize_t>("pwrite", true, file, data, size, offset);
}
ssize_t faulty_pwrite64(int file, const void* data, size_t size, off_t offset) {
    return faulty_pwrite(file, data, size, offset);
}
int faulty_fsync(int file) { return pass_on<int>("fsync", true, file); }
int faulty_rename(const char* from, const char* to) { return pass_on<int>("rename", false, from, to); }
int faulty_remove(const char* path) { return pass_on<int>("remove", false, path); }
