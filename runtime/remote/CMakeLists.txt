option(LARDER_WITH_REMOTE "Build larder::remote, for packs on a server" ${PROJECT_IS_TOP_LEVEL})
if(NOT LARDER_WITH_REMOTE AND NOT LARDER_BUILD_PACKER) # The command takes URLs.
  return()
endif()

set(in_a_browser "")
if(EMSCRIPTEN)
  set(in_a_browser browser_transport.c)
endif()

larder_add_library(remote
  DESCRIPTION "Larder packs that are read from a server as they are needed"
  SOURCES cache.c cache_items.c opening.c pieces.c remote.c shelves.c transfer.c ${in_a_browser}
  HEADERS ../include/larder/remote.h
  USES runtime)
