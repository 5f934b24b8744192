# A project of someone else's: it takes pathground from a git URL if given one, and else as installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(PATHGROUND_URL)
  include(FetchContent)
  FetchContent_Declare(pathground GIT_REPOSITORY ${PATHGROUND_URL} GIT_TAG ${PATHGROUND_TAG})
  FetchContent_MakeAvailable(pathground)
else()
  find_package(pathground 1.0 REQUIRED)
endif()

add_executable(drag ../../docs/example/drag.cpp)
target_link_libraries(drag PRIVATE pathground::pathground)

add_executable(bake ../../docs/example/bake.c)
set_target_properties(bake PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(bake PRIVATE pathground::core)

add_executable(commands commands.cpp)
target_link_libraries(commands PRIVATE pathground::pathground)
