option(LARDER_WITH_UPDATE "Build larder::update" OFF)
if(NOT LARDER_WITH_UPDATE AND NOT LARDER_BUILD_PACKER) # The command is built on it.
  return()
endif()

larder_add_library(update
  DESCRIPTION "Updates a game's pack from a static host"
  SOURCES state_directory.c downloader.c install.c ledger.c machine.c manifest.c route.c update.c
  HEADERS ../include/larder/update.h
  USES delta runtime)

if(TARGET larder_http AND TARGET larder_crypto)
  larder_add_library(update_url
    DESCRIPTION "Updates a game's pack from a URL, in one call"
    SOURCES open_url.c
    USES update http crypto runtime)
endif()
