# Linux on another processor, with Debian's cross gcc, run under qemu. The including file sets
# `triplet` and `qemu`.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_SYSTEM_NAME Linux)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${triplet})
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE ${triplet})
# The library path keeps the target's loader from reading this machine's ld.so.cache.
set(CMAKE_CROSSCOMPILING_EMULATOR ${qemu} -L /usr/${triplet} -E LD_LIBRARY_PATH=/usr/${triplet}/lib)
