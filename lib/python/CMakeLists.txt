# The Python package: its sources, and a copy of the core's library that it loads from beside them.
set(sources pathground/__init__.py pathground/_library.py pathground/ground.py pathground/py.typed)
set(package ${PROJECT_BINARY_DIR}/python/pathground)
add_custom_target(
  pathground_python ALL
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sources} ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:pathground_core> ${package}/libpathground.so
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS pathground_core)

# Debian's modules are for its own Python, which may not be the first on the PATH.
find_program(PATHGROUND_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin)
set(usual_folder lib/python3/dist-packages)
if(SKBUILD)
  set(usual_folder .)
elseif(PATHGROUND_PYTHON)
  execute_process(COMMAND ${PATHGROUND_PYTHON} -c "import site; print(site.getsitepackages(['.'])[-1])"
                  OUTPUT_VARIABLE usual_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
set(PATHGROUND_PYTHON_DIR ${usual_folder} CACHE STRING "Where the Python package is installed, under the prefix")
install(FILES ${sources} DESTINATION ${PATHGROUND_PYTHON_DIR}/pathground)
install(FILES $<TARGET_FILE:pathground_core> DESTINATION ${PATHGROUND_PYTHON_DIR}/pathground RENAME libpathground.so)
