# What find_package(rccl) gives in the simulated ROCm. Like the real target, it brings hip::host.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake")
set(rccl_INCLUDE_DIRS "${hip_INCLUDE_DIR}")
set(rccl_LIBRARIES roc::rccl)

if(NOT TARGET roc::rccl)
  add_library(roc::rccl SHARED IMPORTED)
  set_target_properties(roc::rccl PROPERTIES
    IMPORTED_LOCATION "${hip_LIB_INSTALL_DIR}/librccl.so"
    INTERFACE_LINK_LIBRARIES hip::host)
endif()
