# A toolchain for 32-bit ARM boards. `tools/packages armhf` installs the compiler and qemu, and makes the sysroot.
set(architecture armhf)
set(triplet arm-linux-gnueabihf)
set(emulator qemu-arm -cpu cortex-a7) # Debian's libraries, which are in the sysroot, need ARMv7
set(CMAKE_SYSTEM_PROCESSOR arm)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)

# As the compiler of 32-bit Raspberry Pi OS is set up, for the Pi 1 and the Pi Zero.
set(CMAKE_C_FLAGS_INIT "-marm -march=armv6 -mfpu=vfp")
# Debian's start-up code and libgcc.a are for ARMv7 too, so the program gets older start-up code and the board's libgcc.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-B${CMAKE_SYSROOT}/start-files -shared-libgcc")
