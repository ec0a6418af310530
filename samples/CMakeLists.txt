# A sample returns early when what it shows is not being built.
add_subdirectory(basic)
add_subdirectory(sdl)
add_subdirectory(update)
add_subdirectory(web)
