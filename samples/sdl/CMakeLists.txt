if(NOT TARGET larder::sdl2 OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(sdl2_image QUIET IMPORTED_TARGET GLOBAL sdl2 SDL2_image)
endif()
if(NOT sdl2_image_FOUND)
  message(STATUS "Leaving out the SDL sample, which needs SDL2 and SDL2_image")
  return()
endif()

add_library(sample_sdl_scene STATIC scene.c)
larder_configure_target(sample_sdl_scene)
target_include_directories(sample_sdl_scene PUBLIC .)
target_link_libraries(sample_sdl_scene PUBLIC larder::sdl2 PkgConfig::sdl2_image)

add_executable(sample_sdl main.c)
larder_configure_target(sample_sdl)
target_link_libraries(sample_sdl PRIVATE sample_sdl_scene)

larder_add_pack(sample_sdl_assets
  SOURCE ../Resources OPTIONS_FILE ../resources.options OUTPUT game.lpak BESIDE sample_sdl)
