#include "pathground/core/version.h"

namespace pathground {

std::string_view version() { return PATHGROUND_VERSION; }

}  // namespace pathground
