# A game that uses Larder. Each test writes its own pack.cmake.
cmake_minimum_required(VERSION 3.16)
project(game C)

if(LARDER_URL)
  include(FetchContent)
  FetchContent_Declare(larder GIT_REPOSITORY "${LARDER_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(larder)
else()
  find_package(larder 1.0 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE larder::runtime)
set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)

include(pack.cmake)
