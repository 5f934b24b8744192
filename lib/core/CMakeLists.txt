# The core: roads and heights in memory. It cannot include anything of lib/files.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(core_libraries REQUIRED IMPORTED_TARGET GLOBAL geos libhwy libutf8proc libxxhash libzstd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS pathground/*.cpp)
add_library(pathground_core_objects OBJECT)
pathground_add_sources(pathground_core_objects ${sources})
target_include_directories(pathground_core_objects PUBLIC .)
target_compile_options(pathground_core_objects PRIVATE -fno-semantic-interposition)
target_compile_definitions(pathground_core_objects PRIVATE PATHGROUND_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  pathground_core_objects
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json TBB::tbb Threads::Threads
  PRIVATE Eigen3::Eigen PkgConfig::core_libraries)
if(PATHGROUND_FUZZ)
  # The kernel has no branch for a fuzzer to learn from, and instrumented it would take most of each run.
  set_source_files_properties(pathground/conform/blend_kernel.cpp PROPERTIES COMPILE_OPTIONS
                                                                             -fno-sanitize=all,fuzzer-no-link)
endif()

add_library(pathground_core SHARED)
add_library(pathground::core ALIAS pathground_core)
target_link_libraries(pathground_core PRIVATE pathground_core_objects)
target_compile_features(pathground_core PUBLIC cxx_std_20)
# The C++ interface may change with each minor version. The C one keeps.
set_target_properties(pathground_core PROPERTIES OUTPUT_NAME pathground EXPORT_NAME core VERSION ${PROJECT_VERSION}
                                                 SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_sources(
  pathground_core
  PUBLIC FILE_SET HEADERS FILES
         pathground/pathground.h
         pathground/core/error.h
         pathground/core/footprint.h
         pathground/core/geometry.h
         pathground/core/grid.h
         pathground/core/site.h
         pathground/core/storage.h
         pathground/design/design.h
         pathground/ground/edits.h
         pathground/ground/ground.h
         pathground/ground/shapes.h
         pathground/roads/centerline.h
         pathground/roads/network.h
         pathground/roads/settings.h
         pathground/core/frame.h)
