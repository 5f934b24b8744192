#pragma once

#include "pathground/core/error.h"

namespace pathground {

/// The core knows no flags. This is its error, with the flags that lead out of it.
Error with_advice(const Error& error);

template <class Command>
auto advised(Command&& command) {
    try {
        return command();
    } catch (const Error& error) {
        throw with_advice(error);
    }
}

}  // namespace pathground
