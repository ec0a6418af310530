# A sample returns early when what it shows is not being built.
larder_add_subdirectories(game)

# The game is a project of its own, to be copied, and so cannot.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(sdl QUIET sdl2 SDL2_image)
endif()
if(sdl_FOUND AND TARGET larder::sdl2 AND TARGET larder::zip AND TARGET larder::update_url)
  add_subdirectory(game EXCLUDE_FROM_ALL) # which leaves its install rules out
  larder_configure_target(pantry)
  add_custom_target(sample_game ALL DEPENDS pantry)
else()
  message(STATUS "Leaving out the sample game, which needs SDL2, SDL2_image and libcurl")
endif()
