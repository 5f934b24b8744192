#define TINYGLTF_IMPLEMENTATION
#include "pathground/export/gltf_library.h"
