#include "pathground/bake/advice.h"

namespace pathground {

namespace {

const char* advice_for(ErrorCode code) {
    switch (code) {
        case ErrorCode::off_map: return "; check --roads-crs, or --cell, --origin and --axes";
        case ErrorCode::road_off_ground:
            return "; if the heights are not the road's, pass --drape, and if this one marks an unknown, "
                   "name it with --z-nodata";
        case ErrorCode::road_out_of_range: return ", or pass --drape";
        case ErrorCode::ground_out_of_range: return "; widen --height-range, or --z-scale if you give that";
        case ErrorCode::borders_disagree: return ", or pass --abutting if they share none";
        case ErrorCode::unclear_edits:
            return "; pass --as-sculpt if the edits were made on the baked map, or --as-base if this is new "
                   "ground or another map";
        case ErrorCode::foreign_history:
        case ErrorCode::damaged_history:
            return ", or pass --as-base to take the map as it stands for new ground";
        case ErrorCode::unreadable_settings: return ", with --config, or pass --forget";
        default: return "";
    }
}

}  // namespace

Error with_advice(const Error& error) {
    return {error.code, std::string(error.what()) + advice_for(error.code)};
}

}  // namespace pathground
