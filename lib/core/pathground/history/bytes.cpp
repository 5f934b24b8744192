#include "pathground/history/bytes.h"

#include <zstd.h>

#include "pathground/core/fail.h"

namespace pathground {

void fail_damaged() { fail(ErrorCode::damaged_history, "the restore file is damaged; put back a good copy"); }

size_t ByteReader::count(size_t least_size) {
    uint64_t number = 0;
    values(number);
    if (number > bytes.size() / least_size) fail_damaged();
    return number;
}

Bytes pack(ByteView bytes) {
    thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
    Bytes packed(ZSTD_compressBound(bytes.size()));
    const size_t size =
        ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size(), 1);
    if (ZSTD_isError(size) != 0)
        fail("the restore file could not be compressed: {}", ZSTD_getErrorName(size));
    packed.resize(size);
    return packed;
}

Bytes unpack(ByteView packed, size_t most) {
    thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
    // Zstandard's densest block gives 128 KB for 4 bytes.
    const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size > most || size / 32768 > packed.size()) fail_damaged();
    Bytes bytes(size);
    if (ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), packed.data(), packed.size()) != size)
        fail_damaged();
    return bytes;
}

}  // namespace pathground
