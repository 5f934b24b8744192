#pragma once

#include "pathground/core/samples.h"

/// TIFF's predictors: 2 stores each sample as its difference from the last, and 3 splits floats into planes
/// of bytes first. libtiff's own go byte by byte, and take longer than the compression that they serve.
namespace pathground {

/// Both work on every row, in place. `sample_size` is that of one band.
void apply_predictor(int predictor, size_t sample_size, Samples& samples);
void undo_predictor(int predictor, Samples& samples);

}  // namespace pathground
