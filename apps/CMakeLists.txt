find_package(CLI11 REQUIRED)

add_library(pathground_commands OBJECT)
pathground_add_sources(pathground_commands bake.cpp config.cpp conform.cpp flags.cpp preview.cpp program.cpp project.cpp
                       resample.cpp restore.cpp sample.cpp status.cpp terminal.cpp verify.cpp)
target_link_libraries(pathground_commands PUBLIC pathground_file_objects CLI11::CLI11)

# The program takes the libraries in whole, so that it is one file.
add_executable(pathground_program main.cpp)
target_link_libraries(pathground_program PRIVATE pathground_commands pathground_file_objects pathground_core_objects)
set_target_properties(pathground_program PROPERTIES OUTPUT_NAME pathground)

add_executable(pathground_manual manual.cpp)
target_link_libraries(pathground_manual PRIVATE pathground_commands pathground_file_objects pathground_core_objects)
set_target_properties(pathground_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT pathground.1 pathground.bash _pathground
  COMMAND pathground_manual
  DEPENDS pathground_manual
  COMMENT "Writing the man page and the shell completions")
add_custom_target(pathground_manual_pages ALL DEPENDS pathground.1 pathground.bash _pathground)
