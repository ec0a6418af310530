option(LARDER_WITH_HTTP "Build larder::http, which needs libcurl" OFF)
if(LARDER_BUILD_PACKER AND NOT EMSCRIPTEN) # The command takes URLs if it can.
  larder_find(curl)
endif()
if(NOT LARDER_WITH_HTTP AND NOT (LARDER_BUILD_PACKER AND TARGET larder_deps::curl))
  return()
endif()

larder_add_library(http
  DESCRIPTION "Larder's transport over HTTP and HTTPS"
  SOURCES exchange.c http.c
  HEADERS ../include/larder/http.h
  USES runtime
  DEPENDS curl)
