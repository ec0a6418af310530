# IBM Z, which is big-endian.
set(triplet s390x-linux-gnu)
set(qemu qemu-s390x)
include("${CMAKE_CURRENT_LIST_DIR}/qemu.cmake")
