# Readers, writers, exports and the commands, over the core.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(GDAL CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(file_libraries REQUIRED IMPORTED_TARGET GLOBAL cairo expat libdeflate libhwy libisal libpng
                  libtiff-4>=4.5 OpenEXR zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS pathground/*.cpp)
add_library(pathground_file_objects OBJECT)
pathground_add_sources(pathground_file_objects ${sources})
target_include_directories(pathground_file_objects PUBLIC .)
target_compile_options(pathground_file_objects PRIVATE -fno-semantic-interposition)
target_link_libraries(pathground_file_objects PUBLIC pathground_core_objects PRIVATE Eigen3::Eigen GDAL::GDAL Iconv::Iconv
                                                                                     PkgConfig::file_libraries)
pathground_use_headers(pathground_file_objects osmium osmium/version.hpp https://github.com/osmcode/libosmium.git
                       v2.18.0 include)
pathground_use_headers(pathground_file_objects protozero protozero/version.hpp
                       https://github.com/mapbox/protozero.git v1.7.1 include)

add_library(pathground SHARED)
add_library(pathground::pathground ALIAS pathground)
target_link_libraries(pathground PUBLIC pathground_core PRIVATE pathground_file_objects)
set_target_properties(pathground PROPERTIES OUTPUT_NAME pathground_files VERSION ${PROJECT_VERSION} INSTALL_RPATH $ORIGIN
                                            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_sources(pathground PUBLIC FILE_SET HEADERS FILES pathground/bake/bake.h pathground/options.h)
