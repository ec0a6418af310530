file(GLOB sources CONFIGURE_DEPENDS *.c ../common/*.c)
add_library(larder_runtime ${sources})
add_library(larder::runtime ALIAS larder_runtime)
target_include_directories(larder_runtime PUBLIC include)
