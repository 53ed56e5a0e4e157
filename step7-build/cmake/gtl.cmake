# The target `gtl` links Cray's GPU Transport Layer, which MPI::MPI_CXX leaves out (lesson 7b).
# Away from a Cray it is empty. Set `gpu_language` to HIP or CUDA before you include this file.
add_library(gtl INTERFACE)

foreach(arch IN LISTS CMAKE_${gpu_language}_ARCHITECTURES)
  # gfx90a:xnack+ is amd_gfx90a to the cray-mpich module, and 90-real is nvidia90.
  string(REGEX REPLACE "^(gfx[0-9a-f]+).*" "amd_\\1" gpu ${arch})
  string(REGEX REPLACE "^([0-9]+).*" "nvidia\\1" gpu ${gpu})
  if(DEFINED ENV{PE_MPICH_GTL_LIBS_${gpu}})
    string(REGEX REPLACE "^-L" "" folder "$ENV{PE_MPICH_GTL_DIR_${gpu}}")
    separate_arguments(libraries UNIX_COMMAND "$ENV{PE_MPICH_GTL_LIBS_${gpu}}")
    message(STATUS "GTL: ${libraries}, from PE_MPICH_GTL_LIBS_${gpu}")
    # CMake makes an rpath of a link directory too.
    target_link_directories(gtl INTERFACE ${folder})
    # The program calls nothing in GTL, so a linker may drop it as unneeded.
    target_link_libraries(gtl INTERFACE -Wl,--push-state,--no-as-needed ${libraries} -Wl,--pop-state)
    return()
  endif()
endforeach()

if(DEFINED ENV{CRAY_MPICH_DIR})
  message(WARNING "GTL is not linked: cray-mpich sets no PE_MPICH_GTL_LIBS_${gpu} (cray-gtl-not-linked)\n"
    "  fix: load a cray-mpich module that supports this GPU")
endif()
