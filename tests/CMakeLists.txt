find_package(CLI11 REQUIRED)

add_library(pathground_worlds STATIC worlds/world.cpp)
target_include_directories(pathground_worlds PUBLIC .)
target_link_libraries(pathground_worlds PUBLIC pathground)

add_executable(make_world worlds/main.cpp)
target_link_libraries(make_world PRIVATE pathground_worlds CLI11::CLI11)
