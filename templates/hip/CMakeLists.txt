cmake_minimum_required(VERSION 3.21)

# This check comes before project(), which would fill in a guess.
if(NOT CMAKE_HIP_ARCHITECTURES)
  message(FATAL_ERROR "CMAKE_HIP_ARCHITECTURES is not set (cmake-gpu-arch-unset)\n"
    "  fix: name the compute nodes' GPU, such as -DCMAKE_HIP_ARCHITECTURES=gfx942")
endif()

set(gpu_language HIP) # cmake/gtl.cmake reads this.
project(@NAME@ LANGUAGES CXX HIP)
include(cmake/defaults.cmake)
include(cmake/gtl.cmake)

find_package(MPI REQUIRED COMPONENTS CXX)

# A file's extension picks its compiler, and the HIP language brings its runtime library.
add_executable(@NAME@ src/main.cpp src/device.hip)
target_compile_features(@NAME@ PRIVATE cxx_std_17)
target_link_libraries(@NAME@ PRIVATE MPI::MPI_CXX gtl ${CMAKE_DL_LIBS})
# The C++ compiler links, because it may be the wrapper that adds MPI. Some compilers link only
# position-independent code, which ROCm's clang does not make unless it is asked.
set_target_properties(@NAME@ PROPERTIES LINKER_LANGUAGE CXX POSITION_INDEPENDENT_CODE ON)
add_rpath(@NAME@ ${MPI_CXX_LIBRARIES})
