include(FetchContent)

# Compiles a target's sources by folder, so that the headers of the standard library and of others are read once for
# each. Highway's kernels include themselves, and stay alone. The units are named as Clang's analyzer needs them to
# be, to look into the files that they include.
function(pathground_add_sources target)
  set(units "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    # Catch takes longer to read than a folder of tests does, so those go by layer.
    string(REGEX REPLACE "^(tests/[a-z]+)/.*" "\\1" folder ${folder})
    string(MAKE_C_IDENTIFIER ${folder} unit)
    file(STRINGS ${source} includes_itself REGEX "HWY_TARGET_INCLUDE")
    if(PATHGROUND_UNITY AND NOT includes_itself)
      list(APPEND units ${unit})
      string(APPEND text_of_${unit} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    else()
      target_sources(${target} PRIVATE ${source})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    set(path ${PROJECT_BINARY_DIR}/units/UnifiedSource-${target}-${unit}.cpp)
    file(CONFIGURE OUTPUT ${path} CONTENT "${text_of_${unit}}")
    target_sources(${target} PRIVATE ${path})
    # GCC takes an included source for a header, in which a class may not hold a type of an unnamed namespace.
    set_source_files_properties(${path} PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endforeach()
endfunction()

# Gives a target a library that is only headers. Where `header` is not installed, the library is fetched.
function(pathground_use_headers target name header repository tag folder)
  find_path(PATHGROUND_${name}_INCLUDE ${header} DOC "The folder that holds ${header}")
  set(include ${PATHGROUND_${name}_INCLUDE})
  if(NOT include)
    FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    FetchContent_GetProperties(${name} SOURCE_DIR fetched)
    set(include ${fetched}/${folder})
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${include})
endfunction()
