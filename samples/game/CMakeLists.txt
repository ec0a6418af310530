cmake_minimum_required(VERSION 3.21)
project(pantry LANGUAGES C)

if(NOT TARGET larder::runtime)
  find_package(larder 1.2 REQUIRED COMPONENTS sdl2 zip update_url)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2 SDL2_image)

add_executable(pantry game.c assets.c textures.c)
target_link_libraries(pantry PRIVATE larder::sdl2 larder::zip larder::update_url PkgConfig::sdl)

# A build that is given a URL signs its pack, and takes updates from there.
set(UPDATE_URL "" CACHE STRING "The published folder; needs keys/release.secret and .public")
if(UPDATE_URL)
  file(STRINGS keys/release.public public_key)
  set(signing SIGN keys/release.secret)
endif()
target_compile_definitions(pantry PRIVATE UPDATE_URL="${UPDATE_URL}" PUBLIC_KEY="${public_key}")

larder_add_pack(pantry_assets
  SOURCE Resources
  OUTPUT game.lpak
  BESIDE pantry
  OPTIONS_FILE game.options
  CHECK
  ${signing}
  INSTALL_DESTINATION .)
install(TARGETS pantry DESTINATION .)
