cmake_minimum_required(VERSION 3.21)
project(hello LANGUAGES CXX)

set(MPI_CXX_COMPILER $ENV{CRAY_MPICH_DIR}/bin/mpicxx)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(hello $ENV{COURSE}/step1-mpi/cpp/hello.cpp)
target_link_libraries(hello PRIVATE MPI::MPI_CXX)

string(REGEX REPLACE "^-L" "" gtl_folder $ENV{PE_MPICH_GTL_DIR_amd_gfx942})
target_link_directories(hello PRIVATE ${gtl_folder})
target_link_libraries(hello PRIVATE -Wl,--no-as-needed $ENV{PE_MPICH_GTL_LIBS_amd_gfx942})
