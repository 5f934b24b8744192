# find_package(pathground) gives the target pathground::pathground.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/pathgroundTargets.cmake)
