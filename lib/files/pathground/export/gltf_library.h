#pragma once

// tinygltf, without its image codecs, on our JSON library, and renamed so that a program may link its own
// copy.
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_INCLUDE_JSON
#define tinygltf pathground_tinygltf  // NOLINT(readability-identifier-naming)

#include <nlohmann/json.hpp>
#include <tiny_gltf.h>
