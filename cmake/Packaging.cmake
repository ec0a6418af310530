# What `cpack` makes: a .zip for Windows; elsewhere a .tar.gz, and a .deb where its tools are.

set(generators TGZ)
find_program(LARDER_DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(LARDER_FILE_PROGRAM file) # CPack needs it for a .deb, but dpkg-dev does not bring it.
mark_as_advanced(LARDER_DPKG_SHLIBDEPS LARDER_FILE_PROGRAM)
if(WIN32)
  set(generators ZIP)
  set(CPACK_INSTALL_CMAKE_PROJECTS
    "${PROJECT_BINARY_DIR}" larder ALL / "${PROJECT_BINARY_DIR}" larder dlls /)
elseif(LARDER_DPKG_SHLIBDEPS AND LARDER_FILE_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND generators DEB)
endif()
if(NOT CPACK_GENERATOR)
  set(CPACK_GENERATOR ${generators})
endif()

set(CPACK_PACKAGE_VENDOR "The Larder authors")
set(CPACK_PACKAGE_CONTACT "The Larder authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Larder turns a game's Resources folder into one pack, and lets the game find
and read assets by the names that its code already uses.")
set(CPACK_PACKAGE_FILE_NAME larder-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(NOT BUILD_SHARED_LIBS)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libzstd-dev)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libplist-dev, libsodium-dev, zlib1g-dev, libcurl4-openssl-dev | libcurl-dev")
endif()

if(NOT LARDER_BUILD_TWO_FILES)
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/PackageTwoFiles.cmake")
  set(CPACK_LARDER_SOURCES "${LARDER_SOURCES}")
  set(CPACK_LARDER_DATA_DIRECTORY "${CMAKE_INSTALL_DATADIR}/larder")
  foreach(name SOURCES DOWNLOAD XXHASH_URL XXHASH_SHA256 ZLIB_URL ZLIB_SHA256 ZSTD_URL ZSTD_SHA256)
    list(APPEND CPACK_LARDER_SOURCE_OPTIONS "-DLARDER_${name}=${LARDER_${name}}")
  endforeach()
endif()

include(CPack)
