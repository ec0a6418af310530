if(NOT TARGET larder_packer)
  return()
endif()

set(samples "${CMAKE_CURRENT_BINARY_DIR}/samples")
larder_add_python_test(format_samples SCRIPT make_samples.py ARGS "${samples}" SETS_UP format_samples)
foreach(name IN ITEMS formats format_faults images)
  larder_add_test(${name} SOURCES test_${name}.c describe.c
    LINK larder_packer larder_test_parts
    ENVIRONMENT "LARDER_SAMPLES=${samples}"
    FIXTURES format_samples)
endforeach()
