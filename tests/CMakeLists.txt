find_package(CLI11 REQUIRED)

add_library(pathground_worlds STATIC worlds/world.cpp)
target_include_directories(pathground_worlds PUBLIC .)
target_link_libraries(pathground_worlds PUBLIC pathground)

add_executable(make_world worlds/main.cpp)
target_link_libraries(make_world PRIVATE pathground_worlds CLI11::CLI11)

add_library(pathground_checks STATIC support/ground.cpp fuzz/targets.cpp)
target_link_libraries(pathground_checks PUBLIC pathground_worlds)

foreach(target roads config tags record conformer)
  # Without libFuzzer the entry point is still compiled, so that the linters see it.
  add_library(fuzz_${target}_entry OBJECT fuzz/entry.cpp)
  target_compile_definitions(fuzz_${target}_entry PRIVATE FUZZ_TARGET=${target})
  target_link_libraries(fuzz_${target}_entry PUBLIC pathground_checks TBB::tbb)
  if(PATHGROUND_FUZZ)
    add_executable(fuzz_${target})
    target_link_libraries(fuzz_${target} PRIVATE fuzz_${target}_entry)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
