# 7b. Cray MPICH looks for GTL in MPI_Init, so step 1's C++ version shows the failure, and needs no GPU.
cmake_minimum_required(VERSION 3.21)
project(no_gtl LANGUAGES CXX)

find_package(MPI REQUIRED)
add_executable(hello ../../../step1-mpi/cpp/hello.cpp)
target_link_libraries(hello PRIVATE MPI::MPI_CXX)

if(FIND_GTL)
  find_library(GTL mpi_gtl_hsa HINTS $ENV{CRAY_MPICH_ROOTDIR}/gtl/lib REQUIRED)
  target_link_libraries(hello PRIVATE -Wl,--push-state,--no-as-needed ${GTL} -Wl,--pop-state)
endif()
