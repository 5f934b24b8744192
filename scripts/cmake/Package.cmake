# What `cmake --install` installs, and the .deb that `cpack` makes of it.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pathground)
install(TARGETS pathground_core EXPORT pathgroundTargets FILE_SET HEADERS)
if(PATHGROUND_FILES)
  install(TARGETS pathground EXPORT pathgroundTargets FILE_SET HEADERS)
  install(TARGETS pathground_program)
  install(FILES ${PROJECT_BINARY_DIR}/apps/pathground.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/apps/pathground.bash
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME pathground)
  install(FILES ${PROJECT_BINARY_DIR}/apps/_pathground DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()
install(EXPORT pathgroundTargets NAMESPACE pathground:: DESTINATION ${package_dir})
write_basic_package_version_file(pathgroundConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES scripts/cmake/pathgroundConfig.cmake ${PROJECT_BINARY_DIR}/pathgroundConfigVersion.cmake
        DESTINATION ${package_dir})

install(DIRECTORY docs/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/pathground)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pathground project")
set(CPACK_PACKAGE_DESCRIPTION "The ground never comes through a road, and every height can be given back.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-numpy)
include(CPack)
