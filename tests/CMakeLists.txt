find_package(Catch2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET bullet libhwy libtiff-4 OpenEXR)

# Tests reach past the public headers.
add_library(pathground_inside INTERFACE)
target_include_directories(pathground_inside INTERFACE . ../lib/core ../lib/files)
target_link_libraries(pathground_inside INTERFACE pathground fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)

add_library(pathground_worlds STATIC worlds/world.cpp)
target_link_libraries(pathground_worlds PUBLIC pathground_inside)

add_executable(make_world worlds/main.cpp)
target_link_libraries(make_world PRIVATE pathground_worlds CLI11::CLI11)
target_compile_options(make_world PRIVATE -O0)

add_library(pathground_checks STATIC)
pathground_add_sources(pathground_checks support/drive.cpp support/ground.cpp support/edits.cpp support/rays.cpp
                       fuzz/targets.cpp)
target_link_libraries(pathground_checks PUBLIC pathground_worlds)

# Without libFuzzer one entry point is still compiled, so that the linters see it.
add_library(fuzz_entry OBJECT fuzz/entry.cpp)
target_compile_definitions(fuzz_entry PRIVATE FUZZ_TARGET=roads)
target_link_libraries(fuzz_entry PRIVATE pathground_checks)
if(PATHGROUND_FUZZ)
  foreach(target roads table opendrive overpass gltf config tags record conformer)
    add_executable(fuzz_${target} fuzz/entry.cpp)
    target_compile_definitions(fuzz_${target} PRIVATE FUZZ_TARGET=${target})
    target_link_libraries(fuzz_${target} PRIVATE pathground_checks)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

add_library(faults MODULE support/faults.cpp)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
# It is loaded ahead of any sanitizer's runtime.
set_target_properties(faults PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")

file(GLOB_RECURSE cases CONFIGURE_DEPENDS *_test.cpp)
add_executable(pathground_tests)
pathground_add_sources(pathground_tests ${cases} support/exr.cpp support/files.cpp support/networks.cpp
                       support/python.cpp support/reference.cpp)
target_link_libraries(pathground_tests PRIVATE pathground_checks GDAL::GDAL PkgConfig::test_libraries)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(pathground_tests PRIVATE support/main.cpp)
  target_link_libraries(pathground_tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(pathground_tests PRIVATE Catch2::Catch2WithMain)
endif()
# Python cannot load a library that needs a sanitizer's runtime.
if(PATHGROUND_SANITIZE)
  set(no_python --no-python)
else()
  set(python ${PATHGROUND_PYTHON})
endif()
target_compile_definitions(
  pathground_tests PRIVATE PATHGROUND_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PATHGROUND_BUILD_DIR="${PROJECT_BINARY_DIR}"
                           PATHGROUND_FAULTS="$<TARGET_FILE:faults>" PATHGROUND_PYTHON="${python}")
# Test code takes longer to optimise than to run.
target_compile_options(pathground_tests PRIVATE -O0)
add_dependencies(pathground_tests pathground_program pathground_python make_world faults)
foreach(group crash history model evidence cuts formats design drive solve conform roads places commands level ground core
              fuzz structure distant)
  add_test(NAME ${group} COMMAND pathground_tests "[${group}]")
  set_tests_properties(${group} PROPERTIES FAIL_REGULAR_EXPRESSION "No test cases matched")
endforeach()

add_executable(bench_in_memory bench/in_memory.cpp)
target_link_libraries(bench_in_memory PRIVATE pathground_worlds)

add_executable(example_drag ${PROJECT_SOURCE_DIR}/docs/example/drag.cpp)
target_link_libraries(example_drag PRIVATE pathground::core)
add_test(NAME example COMMAND example_drag)

# scripts/check-package.sh runs these against the installed package.
add_executable(example_bake ${PROJECT_SOURCE_DIR}/docs/example/bake.c)
target_link_libraries(example_bake PRIVATE pathground::core)
target_compile_options(example_bake PRIVATE -pedantic)
add_executable(example_commands consumer/commands.cpp)
target_link_libraries(example_commands PRIVATE pathground::pathground)

add_test(NAME docs COMMAND ${PATHGROUND_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run_docs.py ${PROJECT_BINARY_DIR}
                           ${no_python})
add_test(NAME layers COMMAND ${PATHGROUND_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py)
if(NOT PATHGROUND_SANITIZE)
  add_test(NAME python COMMAND ${PATHGROUND_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/python/test_ground.py)
endif()

get_directory_property(tests TESTS)
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python
                LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${environment}")
