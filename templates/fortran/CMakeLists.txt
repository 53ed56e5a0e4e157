cmake_minimum_required(VERSION 3.21)
project(@NAME@ LANGUAGES Fortran)
include(cmake/defaults.cmake)

find_package(MPI REQUIRED COMPONENTS Fortran)
if(NOT MPI_Fortran_HAVE_F08_MODULE)
  message(FATAL_ERROR "${CMAKE_Fortran_COMPILER} cannot use this MPI's mpi_f08 module\n"
    "  fix: load an MPI that was built with this compiler, and delete the build folder")
endif()

add_executable(@NAME@ src/main.f90 src/job.f90 src/problem.f90)
target_link_libraries(@NAME@ PRIVATE MPI::MPI_Fortran)
add_rpath(@NAME@ ${MPI_Fortran_LIBRARIES})
