cmake_minimum_required(VERSION 3.21)

# This check comes before project(), which would fill in a guess.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES is not set (cmake-gpu-arch-unset)\n"
    "  fix: name the compute nodes' GPU, such as -DCMAKE_CUDA_ARCHITECTURES=90")
endif()

set(gpu_language CUDA) # cmake/gtl.cmake reads this.
project(@NAME@ LANGUAGES CXX CUDA)
include(cmake/defaults.cmake)
include(cmake/gtl.cmake)

find_package(MPI REQUIRED COMPONENTS CXX)

# A file's extension picks its compiler. CMake links CUDA's runtime statically.
add_executable(@NAME@ src/main.cpp src/device.cu)
target_compile_features(@NAME@ PRIVATE cxx_std_17)
target_link_libraries(@NAME@ PRIVATE MPI::MPI_CXX gtl ${CMAKE_DL_LIBS})
add_rpath(@NAME@ ${MPI_CXX_LIBRARIES})
