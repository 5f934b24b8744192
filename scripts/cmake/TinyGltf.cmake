# Sets tinygltf_include. conda-forge has no tinygltf, so its one header is fetched where none is installed.
find_file(PATHGROUND_TINYGLTF_HEADER tiny_gltf.h DOC "tinygltf's header")
if(NOT PATHGROUND_TINYGLTF_HEADER)
  include(FetchContent)
  FetchContent_Declare(
    tinygltf
    GIT_REPOSITORY https://github.com/syoyo/tinygltf.git
    GIT_TAG v2.7.0
    GIT_SHALLOW ON
    SOURCE_SUBDIR header-only)
  FetchContent_MakeAvailable(tinygltf)
  set(PATHGROUND_TINYGLTF_HEADER ${tinygltf_SOURCE_DIR}/tiny_gltf.h)
endif()
# A copy, so that the folder it came from brings no other headers with it.
set(tinygltf_include ${PROJECT_BINARY_DIR}/tinygltf)
configure_file(${PATHGROUND_TINYGLTF_HEADER} ${tinygltf_include}/tiny_gltf.h COPYONLY)
