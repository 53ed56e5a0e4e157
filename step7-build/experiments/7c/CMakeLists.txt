# 7c. HIP in .cpp files. -DLINK names a target to link, and -DAS_HIP=ON sets the kernel's language.
cmake_minimum_required(VERSION 3.21)
project(hip_in_cpp LANGUAGES CXX HIP)

list(APPEND CMAKE_PREFIX_PATH ${CMAKE_HIP_COMPILER_ROCM_ROOT})
find_package(hip CONFIG REQUIRED)
find_package(rccl CONFIG REQUIRED)

add_executable(calls calls.cpp)
target_link_libraries(calls PRIVATE ${LINK})

add_executable(kernel kernel.cpp)
target_link_libraries(kernel PRIVATE hip::host)
if(AS_HIP)
  set_source_files_properties(kernel.cpp PROPERTIES LANGUAGE HIP)
endif()
