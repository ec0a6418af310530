foreach(sample basic load_all)
  add_executable(${sample} ${sample}.c)
  target_link_libraries(${sample} PRIVATE larder::runtime)
  larder_configure_target(${sample})
endforeach()

larder_host_command(larder)
if(larder)
  larder_add_pack(basic_assets
    SOURCE ../Resources
    OUTPUT game.lpak
    OPTIONS_FILE ../resources.options
    BESIDE basic)
endif()
