# Settings that suit a cluster. Include this after project(), and before any find_package().

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()

# CMake uses the MPI that is beside the first `mpiexec` that it finds. Some MPI modules, such as
# Cray's, have none, and would lose to the system's MPI. So point CMake to the first `mpicc`.
find_program(first_mpicc mpicc HINTS ${MPI_HOME} ENV MPI_HOME PATH_SUFFIXES bin NO_CACHE)
if(first_mpicc AND NOT MPIEXEC_EXECUTABLE)
  cmake_path(REPLACE_FILENAME first_mpicc mpiexec OUTPUT_VARIABLE MPIEXEC_EXECUTABLE)
endif()

# The code calls MPI's C interface, not the C++ classes that the standard has removed.
set(MPI_CXX_SKIP_MPICXX ON)

# Gives `target` an rpath to the folder of each library that follows, unless it is the system's.
# CMake skips a folder that is on LIBRARY_PATH, where many modules put theirs. The program would
# then load some other library of the same name whenever that module is not loaded.
function(add_rpath target)
  foreach(library IN LISTS ARGN)
    cmake_path(GET library PARENT_PATH folder)
    if(NOT folder MATCHES "^(/usr)?/lib(64|/[^/]+-linux-gnu)?$")
      set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${folder})
    endif()
  endforeach()
endfunction()
