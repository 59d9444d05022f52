# What some compilers and processors need beyond the usual options.
include(CheckSymbolExists)

# Constants are enumerators here, and clang's -Wconversion objects to arithmetic with them.
set(TUTTI_CLANG_WARNINGS -Wno-enum-float-conversion)
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  add_compile_options(${TUTTI_CLANG_WARNINGS})
endif()

# Without it, a 32-bit system cannot list a folder whose inode numbers are large, or open a file over 2 GB.
add_compile_definitions(_FILE_OFFSET_BITS=64)

# For plain ARMv6, a 64-bit atomic is a call to libatomic, which may take a lock, and the audio callback must not.
# ARMv6K has instructions for them, and every Raspberry Pi has ARMv6K. libatomic is never linked, so none can slip in.
check_symbol_exists(__ARM_ARCH_6__ "" TUTTI_PLAIN_ARMV6)
if(TUTTI_PLAIN_ARMV6)
  add_compile_options(-march=armv6k -mfpu=vfp)
endif()
