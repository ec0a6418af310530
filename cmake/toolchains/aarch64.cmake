# 64-bit Arm, with the 16 KiB pages of current Android and Apple devices.
set(triplet aarch64-linux-gnu)
set(qemu qemu-aarch64 -p 16384)
include("${CMAKE_CURRENT_LIST_DIR}/qemu.cmake")
