# larder check: the survey here, a judge for each code in findings/, a reader for each format in
# formats/.
file(GLOB sources CONFIGURE_DEPENDS *.c findings/*.c)
target_sources(larder_packer PRIVATE ${sources})
add_subdirectory(formats)
