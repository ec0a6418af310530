# All of the command but main is a library, so that tests and fuzzers can call its parts. A
# subdirectory adds to it with target_sources and target_link_libraries.

set(system posix)
if(WIN32)
  set(system windows)
endif()
file(GLOB sources CONFIGURE_DEPENDS
  cli/*.c commands/*.c pack/*.c write/*.c support/*.c platform/tool_${system}.c)

add_library(larder_packer STATIC ${sources})
larder_configure_target(larder_packer)
target_link_libraries(larder_packer PUBLIC
  larder_crypto_internal larder_plist_internal larder_internal
  larder_deps::plist larder_deps::archive larder_deps::iconv larder_deps::jansson
  larder_deps::utf8proc larder_deps::zstd)

add_executable(larder_cli main.c)
larder_configure_target(larder_cli)
target_link_libraries(larder_cli PRIVATE larder_packer)

larder_add_subdirectories()
