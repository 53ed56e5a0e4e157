cmake_minimum_required(VERSION 3.21)
project(hello LANGUAGES CXX)

set(MPI_CXX_COMPILER $ENV{CRAY_MPICH_DIR}/bin/mpicxx)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(hello $ENV{COURSE}/step1-mpi/cpp/hello.cpp)
target_link_libraries(hello PRIVATE MPI::MPI_CXX)
