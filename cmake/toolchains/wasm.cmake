# WebAssembly without threads, run in node with this machine's files.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT
  OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_CROSSCOMPILING_EMULATOR node CACHE STRING "What runs a WebAssembly program")
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-sNODERAWFS -sSINGLE_FILE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sWASM_BIGINT")
set(CMAKE_C_FLAGS_INIT -D_UINTPTR_T_DEFINED) # or cmocka 1.1.5 declares that type again, wrongly
