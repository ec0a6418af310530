# The record is of a 64-bit ELF system, and needs a compiler whose programs run here.
if(CMAKE_CROSSCOMPILING OR WIN32 OR APPLE OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()

set(libraries "")
foreach(name runtime crypto plist fileutils android physfs zip delta http remote update update_url)
  if(TARGET larder_${name})
    list(APPEND libraries ${name}=$<TARGET_FILE:larder_${name}>)
  endif()
endforeach()
larder_add_python_test(abi SCRIPT test_abi.py
  ARGS --compiler "${CMAKE_C_COMPILER}" --nm "${CMAKE_NM}" ${libraries})
