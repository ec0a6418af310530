# Installs the libraries and the command, with the files that let other builds find them.

include(CMakePackageConfigHelpers)
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(installed COMMENT "Built all that `cmake --install` needs")
endif()
set(LARDER_PACKAGE_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/larder")

function(larder_needed_to_install target)
  if(PROJECT_IS_TOP_LEVEL)
    add_dependencies(installed ${target})
  endif()
endfunction()

# Installs the library that larder_add_library is making; it reads that call's variables. Each is a
# component of its own, so that a game need not have the dependencies of those it does not use.
function(_larder_install_library)
  install(TARGETS ${target} EXPORT larder-${name})
  larder_needed_to_install(${target})
  install(EXPORT larder-${name} NAMESPACE larder:: DESTINATION "${LARDER_PACKAGE_DIR}")
  install(FILES ${arg_HEADERS} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/larder")
  if(BUILD_SHARED_LIBS AND arg_SOURCES AND arg_USES AND NOT DEFINED CMAKE_INSTALL_RPATH)
    set_target_properties(${target} PROPERTIES
      INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  endif()

  # A user links the public dependencies, and the private ones too if the library is static.
  string(REGEX MATCHALL "larder_deps::[a-z0-9]+" linked "${arg_LINK}")
  list(TRANSFORM linked REPLACE "larder_deps::" "")
  if(NOT BUILD_SHARED_LIBS)
    list(APPEND linked ${arg_DEPENDS})
  endif()
  set(requires ${arg_USES})
  list(TRANSFORM requires PREPEND larder-)
  list(TRANSFORM requires REPLACE "^larder-runtime$" larder)
  foreach(dependency IN LISTS linked)
    _larder_describe_dependency(${dependency})
    list(APPEND requires ${module})
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY LARDER_IMPORTS
    "_larder_import(${name} \"${arg_USES}\" \"${linked}\" \"${arg_PACKAGES}\")\n")

  list(APPEND requires ${arg_MODULES})
  _larder_install_pkg_config("${requires}")
endfunction()

function(_larder_install_pkg_config requires)
  list(JOIN requires ", " requires)
  set(libs "")
  if(arg_SOURCES)
    string(STRIP "-L\${libdir} -l${file_name} ${CMAKE_THREAD_LIBS_INIT}" libs)
  endif()
  # Relative to the file itself, so that the tree may be installed to any prefix, or moved.
  set(directory "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH includedir "${directory}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/larder.pc.in" ${file_name}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file_name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

function(larder_install_command)
  install(TARGETS larder_cli EXPORT larder-larder)
  larder_needed_to_install(larder_cli)
  install(EXPORT larder-larder NAMESPACE larder:: DESTINATION "${LARDER_PACKAGE_DIR}")
  set_property(GLOBAL APPEND_STRING PROPERTY LARDER_IMPORTS "_larder_import(larder \"\" \"\" \"\")\n")

  if(WIN32) # Only for CPack: a package manager brings the libraries itself.
    set(prefixes ${CMAKE_PREFIX_PATH} ${CMAKE_FIND_ROOT_PATH})
    list(TRANSFORM prefixes APPEND /bin)
    cmake_path(GET CMAKE_C_COMPILER PARENT_PATH compilers)
    configure_file(cmake/InstallDlls.cmake.in InstallDlls.cmake @ONLY)
    install(CODE "set(program [[$<TARGET_FILE:larder_cli>]])
      include([[${PROJECT_BINARY_DIR}/InstallDlls.cmake]])" COMPONENT dlls EXCLUDE_FROM_ALL)
  endif()

  larder_host_command(larder)
  if(larder)
    add_custom_command(OUTPUT larder.1 COMMAND "${larder}" --man > larder.1
                       DEPENDS "${larder}" VERBATIM)
    add_custom_target(larder_man ALL DEPENDS larder.1)
    larder_needed_to_install(larder_man)
    install(FILES "${PROJECT_BINARY_DIR}/larder.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  endif()
endfunction()

# Call it last: it lists all that was installed before.
function(larder_install_package)
  get_property(imports GLOBAL PROPERTY LARDER_IMPORTS)
  # It works only once installed. Beside the command, find_package would take it from the PATH.
  set(config "${PROJECT_BINARY_DIR}/CMakeFiles/package/larder-config")
  configure_file(cmake/larder-config.cmake.in "${config}.cmake" @ONLY)
  write_basic_package_version_file("${config}-version.cmake" COMPATIBILITY SameMajorVersion)
  install(FILES "${config}.cmake" "${config}-version.cmake"
                cmake/LarderAddPack.cmake cmake/LarderDependencies.cmake
                cmake/LarderPackStep.cmake cmake/LarderText.cmake
          DESTINATION "${LARDER_PACKAGE_DIR}")
  install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)
  install(FILES runtime/PrivacyInfo.xcprivacy DESTINATION "${CMAKE_INSTALL_DATADIR}/larder")
  if(LARDER_NOTICES)
    install(DIRECTORY "${LARDER_NOTICES}/" DESTINATION "${CMAKE_INSTALL_DOCDIR}/notices")
  endif()
  install(FILES CHANGELOG.md LICENSE README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)
endfunction()
