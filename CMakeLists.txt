cmake_minimum_required(VERSION 3.25)
project(
  pathground
  VERSION 1.1.0
  DESCRIPTION "Bakes a road network into a heightmap"
  LANGUAGES C CXX)

option(PATHGROUND_FILES "Build the readers, writers and commands too, which need GDAL" ON)
option(PATHGROUND_TESTS "Build the tests, the examples and the tools that they use" OFF)
option(PATHGROUND_WERROR "Treat compiler warnings as errors" OFF)
option(PATHGROUND_UNITY "Compile each folder as one unit, which is quicker from scratch" ON)
option(PATHGROUND_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
set(PATHGROUND_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
include(GNUInstallDirs)
include(scripts/cmake/Helpers.cmake)

# Fused multiply-adds would make heights differ from one processor to the next.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${PATHGROUND_WERROR}>:-Werror>)
if(PATHGROUND_SANITIZE)
  add_compile_options(-fsanitize=${PATHGROUND_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PATHGROUND_SANITIZE})
endif()
if(PATHGROUND_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_subdirectory(lib/core)
if(PATHGROUND_FILES)
  add_subdirectory(lib/files)
endif()
# A project that takes pathground by FetchContent gets the libraries alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
add_subdirectory(lib/python)
if(PATHGROUND_FILES)
  add_subdirectory(apps)
endif()
if(NOT SKBUILD)
  include(scripts/cmake/Package.cmake)
endif()
if(PATHGROUND_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
