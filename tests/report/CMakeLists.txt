if(NOT TARGET larder_cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

larder_find(png)
foreach(name IN ITEMS report report_page)
  larder_add_python_test(${name} SCRIPT test_${name}.py
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli"
                "LARDER_HAVE_PNG=$<TARGET_EXISTS:larder_deps::png>")
endforeach()
