# find_package(pathground) gives pathground::core and, if it was built, pathground::pathground. Both are shared
# libraries whose headers include no others', so there is nothing more to find.
include(${CMAKE_CURRENT_LIST_DIR}/pathgroundTargets.cmake)
