cmake_minimum_required(VERSION 3.21)
project(@NAME@ LANGUAGES CXX)
include(cmake/defaults.cmake)

find_package(MPI REQUIRED COMPONENTS CXX)

# On a cluster, OpenCL often comes with a module or a GPU toolkit, where CMake does not look.
cmake_path(CONVERT "$ENV{LIBRARY_PATH}" TO_CMAKE_PATH_LIST module_libraries)
cmake_path(CONVERT "$ENV{CPATH}" TO_CMAKE_PATH_LIST module_headers)
list(APPEND CMAKE_LIBRARY_PATH ${module_libraries})
list(APPEND CMAKE_INCLUDE_PATH ${module_headers})
list(APPEND CMAKE_SYSTEM_PREFIX_PATH $ENV{CUDA_HOME} $ENV{ROCM_PATH})
find_package(OpenCL REQUIRED)

add_executable(@NAME@ src/main.cpp)
target_compile_features(@NAME@ PRIVATE cxx_std_17)
target_link_libraries(@NAME@ PRIVATE MPI::MPI_CXX OpenCL::OpenCL)
add_rpath(@NAME@ ${MPI_CXX_LIBRARIES} ${OpenCL_LIBRARIES})
