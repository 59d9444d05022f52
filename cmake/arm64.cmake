# A toolchain for 64-bit ARM boards. `tools/packages arm64` installs the compiler and qemu, and makes the sysroot.
set(architecture arm64)
set(triplet aarch64-linux-gnu)
set(emulator qemu-aarch64 -cpu cortex-a53)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
