# larder::android. Outside the NDK it can still be compiled against Android's header, for tests.
set(default OFF)
if(ANDROID)
  set(default ON)
endif()
option(LARDER_WITH_ANDROID "Build larder::android, which reads from an APK" ${default})
if(NOT LARDER_WITH_ANDROID)
  return()
endif()

larder_add_library(android
  DESCRIPTION "Larder's root and packs inside an APK"
  SOURCES android.c
  HEADERS ../include/larder/android.h
  USES runtime
  LINK $<$<PLATFORM_ID:Android>:android>)

if(NOT ANDROID)
  find_path(LARDER_ANDROID_INCLUDE_DIR android/asset_manager.h PATH_SUFFIXES android REQUIRED)
  target_include_directories(larder_android SYSTEM PRIVATE "${LARDER_ANDROID_INCLUDE_DIR}")
endif()
