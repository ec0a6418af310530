# With vcpkg.json, this makes the checkout an overlay port of vcpkg's.

vcpkg_check_features(OUT_FEATURE_OPTIONS features FEATURES
  command LARDER_BUILD_PACKER  crypto LARDER_WITH_CRYPTO  http LARDER_WITH_HTTP
  physfs LARDER_WITH_PHYSFS  plist LARDER_WITH_PLIST  zip LARDER_WITH_ZIP)
# The command would take up a library that some other port has brought.
set(unwanted "")
if(NOT "http" IN_LIST FEATURES)
  set(unwanted curl)
endif()

vcpkg_cmake_configure(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}"
  OPTIONS ${features} -DLARDER_WITHOUT=${unwanted} -DLARDER_DOWNLOAD=OFF -DLARDER_WITH_UPDATE=ON
          -DLARDER_WITH_REMOTE=ON -DLARDER_BUILD_TESTS=OFF -DLARDER_BUILD_SAMPLES=OFF
          -DVCPKG_MANIFEST_MODE=OFF)
vcpkg_cmake_install(ADD_BIN_TO_PATH) # The command writes its own man page.
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/larder)
vcpkg_fixup_pkgconfig()
if("command" IN_LIST FEATURES)
  vcpkg_copy_tools(TOOL_NAMES larder AUTO_CLEAN)
endif()
file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share")
vcpkg_install_copyright(FILE_LIST "${CMAKE_CURRENT_LIST_DIR}/LICENSE")
