# The adapters. Those for SDL, raylib and Lua are headers, which use the game's own copy of that library.
include(android.cmake)

set(has_physfs OFF)
if(PROJECT_IS_TOP_LEVEL)
  larder_find(physfs)
  if(TARGET larder_deps::physfs)
    set(has_physfs ON)
  endif()
endif()

option(LARDER_WITH_COCOS "Build larder::cocos, a FileUtils for cocos2d-x" ${PROJECT_IS_TOP_LEVEL})
option(LARDER_WITH_AXMOL "Build larder::axmol, a FileUtils for axmol" ${PROJECT_IS_TOP_LEVEL})
option(LARDER_WITH_SDL2 "Provide larder::sdl2, assets as SDL2 streams" ${PROJECT_IS_TOP_LEVEL})
option(LARDER_WITH_SDL3 "Provide larder::sdl3, assets as SDL3 streams" ${PROJECT_IS_TOP_LEVEL})
option(LARDER_WITH_RAYLIB "Provide larder::raylib, for its loaders" ${PROJECT_IS_TOP_LEVEL})
option(LARDER_WITH_LUA "Provide larder::lua, for require and dofile" ${PROJECT_IS_TOP_LEVEL})
option(LARDER_WITH_PHYSFS "Build larder::physfs, which needs PhysicsFS" ${has_physfs})

set(headers ../include/larder)

if(LARDER_WITH_COCOS OR LARDER_WITH_AXMOL)
  set(used runtime)
  if(ANDROID)
    list(APPEND used android)
  endif()
  if(LARDER_WITH_ZIP) # for mods
    list(APPEND used zip)
    set_source_files_properties(fileutils.c PROPERTIES COMPILE_DEFINITIONS LARDER_WITH_ZIP)
  endif()
  larder_add_library(fileutils
    DESCRIPTION "The logic of Larder's FileUtils classes"
    SOURCES fileutils.c fileutils_diagnose.c fileutils_find.c fileutils_follow.c
            fileutils_pictures.c
    HEADERS ${headers}/engine.hpp ${headers}/fileutils.h ${headers}/update.h
    INCLUDES "${core_includes}"
    USES ${used})
  if(LARDER_INSTALL)
    install(DIRECTORY ${headers}/detail DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/larder")
  endif()
endif()
if(LARDER_WITH_COCOS)
  larder_add_library(cocos DESCRIPTION "Larder as the FileUtils of cocos2d-x"
    HEADERS ${headers}/cocos.hpp USES fileutils)
endif()
if(LARDER_WITH_AXMOL)
  larder_add_library(axmol DESCRIPTION "Larder as the FileUtils of axmol"
    HEADERS ${headers}/axmol.hpp USES fileutils)
endif()
if(LARDER_WITH_SDL2)
  larder_add_library(sdl2 DESCRIPTION "Larder's assets as SDL2 streams"
    HEADERS ${headers}/sdl2.h USES runtime)
endif()
if(LARDER_WITH_SDL3)
  larder_add_library(sdl3 DESCRIPTION "Larder's assets as SDL3 streams"
    HEADERS ${headers}/sdl3.h USES runtime)
endif()
if(LARDER_WITH_RAYLIB)
  larder_add_library(raylib DESCRIPTION "Larder's assets for raylib's loaders"
    HEADERS ${headers}/raylib.h USES runtime)
endif()
if(LARDER_WITH_LUA)
  larder_add_library(lua DESCRIPTION "Lua's require, dofile and loadfile through Larder"
    HEADERS ${headers}/lua.h USES runtime)
endif()
if(LARDER_WITH_PHYSFS)
  larder_add_library(physfs
    DESCRIPTION "Larder's packs as PhysicsFS archives"
    SOURCES physfs.c physfs_io.c
    HEADERS ${headers}/physfs.h
    USES runtime
    DEPENDS physfs)
endif()
