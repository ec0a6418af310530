# The nearest thing to a phone without the NDK: its compiler, its processor and its page size, but
# glibc. A game uses the NDK's own toolchain file.
include("${CMAKE_CURRENT_LIST_DIR}/aarch64.cmake")
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET ${triplet})
