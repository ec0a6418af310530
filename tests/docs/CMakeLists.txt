if(NOT CMAKE_CROSSCOMPILING)
  larder_add_python_test(docs_links SCRIPT test_links.py)
endif()

# An instrumented library would not link into the reader's game.
if(TARGET pantry AND LARDER_INSTALL AND UNIX AND NOT BUILD_SHARED_LIBS AND NOT LARDER_SANITIZE
   AND NOT LARDER_COVERAGE)
  larder_add_python_test(docs_guide SCRIPT test_guide.py ENVIRONMENT "LARDER_BUILD=${PROJECT_BINARY_DIR}")
endif()
