cmake_minimum_required(VERSION 3.21)
project(game C)

find_package(larder 1.2 REQUIRED)
add_executable(game game.c)
target_link_libraries(game PRIVATE larder::runtime)
