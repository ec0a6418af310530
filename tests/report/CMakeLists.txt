if(NOT TARGET larder_cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

larder_find(png)
set(harness "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
larder_add_python_test(report SCRIPT test_report.py
  ENVIRONMENT "${harness}")
foreach(browser IN ITEMS chromium firefox)
  larder_add_python_test(report_page_${browser} SCRIPT test_report_page.py
    ENVIRONMENT "${harness}" "LARDER_BROWSER=${browser}")
endforeach()
