# Fuzz targets. tests/fuzz/run links them with libFuzzer. In any other build they get a main that
# replays their seeds as a test, so that they keep working.
option(LARDER_LIBFUZZER "Link the fuzz targets with libFuzzer; tests/fuzz/run sets it" OFF)
if(CMAKE_CROSSCOMPILING OR NOT TARGET larder_cli)
  return()
endif()

add_custom_target(fuzzers)

# larder_add_fuzzer(NAME SOURCES file... SEEDS script.py [LINK target...]) makes fuzz_NAME.
#
# The script gets NAME and an empty directory, and fills it with seeds. It may import
# tests/support/fixtures.py to make packs.
function(larder_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SEEDS "SOURCES;LINK")
  cmake_path(ABSOLUTE_PATH arg_SEEDS)
  set(target fuzz_${name})
  set(home "${PROJECT_BINARY_DIR}/tests/fuzz")
  set(seeds "${home}/seeds/${name}")

  add_executable(${target} ${arg_SOURCES})
  larder_configure_target(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${home}")
  target_link_libraries(${target} PRIVATE ${arg_LINK} larder_test_parts)
  if(LARDER_LIBFUZZER)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/replay.c")
  endif()
  add_dependencies(fuzzers ${target} larder_cli)

  larder_add_python_test(fuzz_${name} SCRIPT "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/replay.py"
    ARGS $<TARGET_FILE:${target}> "${arg_SEEDS}" ${name} "${seeds}"
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support"
    LABELS fuzz)
endfunction()

# The runtime's targets need the linker's --wrap.
if(NOT APPLE AND NOT MSVC)
  foreach(name index patch delta names)
    larder_add_fuzzer(${name} SOURCES ${name}.c no_disk.c trial.c SEEDS runtime_seeds.py)
    foreach(call stat list open make_directories draft_begin)
      target_link_options(fuzz_${name} PRIVATE "LINKER:--wrap=larder_os_${call}")
    endforeach()
  endforeach()
  target_link_options(fuzz_patch PRIVATE "LINKER:--wrap=larder_hash_equal")
  target_link_options(fuzz_delta PRIVATE "LINKER:--wrap=larder_hash_equal,--wrap=larder_verify")
  target_link_libraries(fuzz_delta PRIVATE larder_delta_internal larder_crypto_internal)
endif()

larder_add_fuzzer(zip SOURCES zip.c trial.c SEEDS zip_seeds.py LINK larder_zip_internal)
larder_add_fuzzer(lz SOURCES lz.c SEEDS lz_seeds.py LINK larder_packer)
larder_add_fuzzer(literals SOURCES literals.c SEEDS literals_seeds.py LINK larder_packer)
larder_add_fuzzer(formats SOURCES formats.c SEEDS formats_seeds.py LINK larder_packer)
