# The runtime's own tests once more, on larder.c. Their objects are linked again with that file
# ahead of the library, which is then never drawn on: if it were, symbols would be defined twice.
if(NOT TARGET larder_two_files OR NOT TARGET test_runtime)
  return()
endif()

set(source "${LARDER_TWO_FILES_DIR}/larder.c")
set_source_files_properties("${source}" PROPERTIES GENERATED ON)
foreach(form whole without_platform)
  add_library(two_files_${form} OBJECT EXCLUDE_FROM_ALL "${source}")
  add_dependencies(two_files_${form} larder_two_files)
  target_compile_options(two_files_${form} PRIVATE -std=c11 -Wall -Werror)
endforeach()
target_compile_definitions(two_files_without_platform PRIVATE LARDER_WITHOUT_PLATFORM)

function(run_on_two_files name)
  set(original test_${name})
  set(copy two_files_${name})
  get_target_property(libraries ${original} LINK_LIBRARIES)
  get_target_property(directory ${original} BINARY_DIR)
  get_target_property(sources ${original} SOURCES)
  get_directory_property(tests DIRECTORY "${directory}" TESTS)

  # A linker can put a test's failures between the runtime and the platform only if they lie in two
  # objects. So such a program takes the platform from the library.
  get_target_property(options ${original} LINK_OPTIONS)
  set(form whole)
  if(options) # --wrap
    set(form without_platform)
  endif()
  add_executable(${copy} $<TARGET_OBJECTS:${original}> $<TARGET_OBJECTS:two_files_${form}>)
  add_dependencies(${copy} ${original})
  target_link_libraries(${copy} PRIVATE ${libraries})
  if(options)
    target_link_options(${copy} PRIVATE ${options})
  endif()
  # Some tests know their program's name.
  set_target_properties(${copy} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME ${original})

  set(home "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(MAKE_DIRECTORY "${home}")
  file(CREATE_LINK "${directory}/fixtures" "${home}/fixtures" SYMBOLIC)
  foreach(test IN LISTS tests)
    string(REGEX REPLACE "^${name}_" "" suite ${test})
    if(test_${suite}.c IN_LIST sources AND NOT suite IN_LIST ARGN)
      add_test(NAME two_files_${test} COMMAND ${copy} ${suite} WORKING_DIRECTORY "${home}")
      set_tests_properties(two_files_${test} PROPERTIES
        FIXTURES_REQUIRED ${name} SKIP_RETURN_CODE 77 TIMEOUT 600)
    endif()
  endforeach()
endfunction()

# For another system, only what differs there: its platform files, and the libraries inside larder.c.
set(names packs platform zip)
if(NOT CMAKE_CROSSCOMPILING)
  run_on_two_files(runtime huge_asset many_files) # Each takes seconds, most of them the disk's.
  list(APPEND names conformance loading watch mods)
endif()
foreach(name IN LISTS names)
  if(TARGET test_${name})
    run_on_two_files(${name})
  endif()
endforeach()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  larder_add_python_test(two_files_game SCRIPT test_game.py
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support" "LARDER_SOURCES=${LARDER_SOURCES}"
                "CC=${CMAKE_C_COMPILER}")
endif()

if(LARDER_WINE_PREFIX)
  larder_add_python_test(two_files_msvc SCRIPT test_msvc.py
    ARGS "${LARDER_TWO_FILES_DIR}" "${CMAKE_CROSSCOMPILING_EMULATOR}"
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
endif()
