# CMake loads this for the language HIP, and links the target below into whatever has HIP source.
get_filename_component(_rocm "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)

if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device SHARED IMPORTED)
  # CMake leaves this folder out of the rpath, as the compiler searches it by itself.
  set_target_properties(hip-lang::device PROPERTIES
    IMPORTED_LOCATION "${_rocm}/lib/libamdhip64.so"
    INTERFACE_LINK_OPTIONS "LINKER:-rpath,${_rocm}/lib")
endif()
