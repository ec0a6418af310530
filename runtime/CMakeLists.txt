# The core is every C file of three directories, so that a game's own build can compile them too.
set(system posix)
if(WIN32)
  set(system windows)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c ../common/*.c ../common/platform/${system}_*.c)

set(threads "")
set(packages "")
if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  set(threads Threads::Threads)
  set(packages Threads)
endif()

larder_add_library(runtime
  DESCRIPTION "Finds and reads a game's assets"
  SOURCES ${sources}
  HEADERS include/larder/larder.h include/larder/inspect.h
  DEPENDS xxhash zstd
  LINK ${threads}
  PACKAGES ${packages})

add_library(larder_internal INTERFACE)
target_link_libraries(larder_internal INTERFACE larder_runtime_internal)

if(LARDER_WITH_PLIST)
  add_subdirectory(plist)
endif()
if(LARDER_WITH_CRYPTO)
  add_subdirectory(crypto)
endif()
add_subdirectory(adapters)
