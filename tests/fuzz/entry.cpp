#include <cstddef>
#include <cstdint>

#include <tbb/global_control.h>

#include "fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    pathground::fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
    return 0;
}
