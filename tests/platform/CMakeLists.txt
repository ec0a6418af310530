# The platform seam, and what is particular to one platform.

# platform_test(NAME SOURCES file... ...) adds the cmocka program platform_NAME.
function(platform_test name)
  larder_add_test(platform_${name} ${ARGN} LINK larder_test_support)
endfunction()

# platform_script(NAME [ARGS ...] ...) runs test_NAME.py as platform_NAME.
function(platform_script name)
  larder_add_python_test(platform_${name} SCRIPT test_${name}.py ${ARGN}
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
endfunction()

platform_test(seam SOURCES seam.c drafts.c)

if(WIN32)
  platform_test(windows SOURCES windows.c)
elseif(NOT EMSCRIPTEN)
  platform_test(posix SOURCES posix.c)
  platform_test(case_blind SOURCES case_blind.c)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Android's branches of the seam need nothing of Android's. Its drafts are Apple's too.
    set(seam "${PROJECT_SOURCE_DIR}/common/platform")
    add_library(android_seam OBJECT "${seam}/posix_draft.c" "${seam}/posix_places.c")
    larder_configure_target(android_seam)
    target_compile_definitions(android_seam PRIVATE __ANDROID__)
    target_link_libraries(android_seam PRIVATE larder_internal)
    platform_test(posix_as_android SOURCES posix.c drafts.c $<TARGET_OBJECTS:android_seam>)
    target_compile_definitions(test_platform_posix_as_android PRIVATE AS_ANDROID)
  endif()
endif()

# The adapter runs against a stand-in for Android's asset manager, which reads a real APK.
find_program(LARDER_AAPT aapt)
find_path(LARDER_ANDROID_INCLUDE_DIR android/asset_manager.h PATH_SUFFIXES android)
find_library(LARDER_ZLIB_LIBRARY z)
find_path(LARDER_ZLIB_INCLUDE_DIR zlib.h)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND (TARGET larder::android OR
   (LARDER_AAPT AND LARDER_ANDROID_INCLUDE_DIR AND LARDER_ZLIB_LIBRARY AND LARDER_ZLIB_INCLUDE_DIR)))
  larder_add_python_test(platform_apk SCRIPT make_apk.py SETS_UP platform_apk
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
  platform_test(android SOURCES android.c asset_manager.c FIXTURES platform_apk)
  target_include_directories(test_platform_android SYSTEM PRIVATE
    "${LARDER_ANDROID_INCLUDE_DIR}" "${LARDER_ZLIB_INCLUDE_DIR}")
  target_link_libraries(test_platform_android PRIVATE "${LARDER_ZLIB_LIBRARY}")
  if(TARGET larder::android)
    target_link_libraries(test_platform_android PRIVATE larder::android)
  else()
    target_sources(test_platform_android PRIVATE ../../runtime/adapters/android.c)
  endif()
endif()

if(WIN32 AND TARGET larder_cli AND LARDER_WINE_PREFIX)
  add_executable(small_game small_game.c)
  larder_configure_target(small_game)
  target_link_libraries(small_game PRIVATE larder::runtime)
  platform_script(wine ARGS "${CMAKE_CROSSCOMPILING_EMULATOR}" "${LARDER_WINE_PREFIX}"
                            $<TARGET_FILE:larder_cli> $<TARGET_FILE:small_game>)
endif()

if(TARGET sample_web)
  platform_script(web ARGS $<TARGET_FILE_DIR:sample_web>)
endif()

# Instrumented builds would only do the same again.
if(UNIX AND NOT CMAKE_CROSSCOMPILING AND NOT LARDER_SANITIZE AND NOT LARDER_COVERAGE)
  platform_script(source_list ARGS "${CMAKE_C_COMPILER}" "${LARDER_ZSTD_LIBRARY}"
                                   "${LARDER_ZSTD_INCLUDE_DIR}" "${LARDER_XXHASH_INCLUDE_DIR}")
endif()
