cmake_minimum_required(VERSION 3.21)
project(@NAME@ LANGUAGES C)
include(cmake/defaults.cmake)

find_package(MPI REQUIRED COMPONENTS C)

add_executable(@NAME@ src/main.c)
target_compile_features(@NAME@ PRIVATE c_std_11)
target_link_libraries(@NAME@ PRIVATE MPI::MPI_C m)
add_rpath(@NAME@ ${MPI_C_LIBRARIES})
