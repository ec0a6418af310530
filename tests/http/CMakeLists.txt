if(NOT TARGET larder_http_internal OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(test_fetch fetch.c)
larder_configure_target(test_fetch)
target_link_libraries(test_fetch PRIVATE larder_http_internal larder_test_parts)
larder_add_python_test(transports SCRIPT test_transports.py ARGS $<TARGET_FILE:test_fetch>
  LABELS threads)

if(TARGET larder::remote AND TARGET larder_cli)
  add_executable(test_play play.c)
  larder_configure_target(test_play)
  target_link_libraries(test_play PRIVATE larder::remote larder::http)
  larder_add_python_test(hosts SCRIPT test_hosts.py ARGS $<TARGET_FILE:test_play>)
endif()
