# 32-bit Arm.
set(triplet arm-linux-gnueabihf)
set(qemu qemu-arm)
include("${CMAKE_CURRENT_LIST_DIR}/qemu.cmake")
