# Each test_*.py is one test. In a cross build it runs the target's own larder, in the emulator.
if(NOT TARGET larder_cli)
  return()
endif()

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "|" emulator)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_(.*)\\.py$" "cli_\\1" name ${script})
  set(labels cli)
  if(name STREQUAL "cli_repack")
    list(APPEND labels threads)
  endif()
  larder_add_python_test(${name} SCRIPT ${script} LABELS ${labels}
    ENVIRONMENT "LARDER_UNDER_TEST=$<TARGET_FILE:larder_cli>" "LARDER_EMULATOR=${emulator}")
endforeach()
