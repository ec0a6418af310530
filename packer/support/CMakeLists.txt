target_link_libraries(larder_packer PUBLIC larder_remote_internal larder_zip_internal)
if(TARGET larder_http_internal) # Without it the command takes no URLs.
  target_link_libraries(larder_packer PUBLIC larder_http_internal)
  target_compile_definitions(larder_packer PRIVATE LARDER_HAS_HTTP)
endif()
