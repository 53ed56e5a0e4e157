# What find_package(hip) gives in the simulated ROCm.
get_filename_component(_rocm "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(hip_INCLUDE_DIR "${_rocm}/include")
set(hip_INCLUDE_DIRS "${_rocm}/include")
set(hip_LIB_INSTALL_DIR "${_rocm}/lib")
set(hip_BIN_INSTALL_DIR "${_rocm}/bin")
set(hip_HIPCC_EXECUTABLE "${_rocm}/bin/hipcc")
set(hip_HIPCONFIG_EXECUTABLE "${_rocm}/bin/hipconfig")
set(hip_LIBRARIES hip::host hip::device)
foreach(_name INCLUDE_DIR INCLUDE_DIRS LIB_INSTALL_DIR BIN_INSTALL_DIR HIPCC_EXECUTABLE LIBRARIES)
  set(HIP_${_name} "${hip_${_name}}")
endforeach()
set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)

if(TARGET hip::host)
  return()
endif()

add_library(hip::amdhip64 SHARED IMPORTED)
set_target_properties(hip::amdhip64 PROPERTIES
  IMPORTED_LOCATION "${_rocm}/lib/libamdhip64.so"
  INTERFACE_INCLUDE_DIRECTORIES "${_rocm}/include")

# For C and C++ source that only calls the runtime.
add_library(hip::host INTERFACE IMPORTED)
set_target_properties(hip::host PROPERTIES
  INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1
  INTERFACE_LINK_LIBRARIES hip::amdhip64)

# For C++ source with kernels. The C++ compiler must then be hipcc or ROCm's clang.
add_library(hip::device INTERFACE IMPORTED)
set_target_properties(hip::device PROPERTIES
  INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-x hip>"
  INTERFACE_LINK_LIBRARIES hip::host)
foreach(_arch IN LISTS GPU_TARGETS AMDGPU_TARGETS)
  set_property(TARGET hip::device APPEND PROPERTY
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:--offload-arch=${_arch}>")
endforeach()
