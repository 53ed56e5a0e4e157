whatis("A simulation of ROCm @version@: hipcc, amdclang++, the HIP runtime and RCCL")
help([[The simulator's toolkit. Its programs run on the CPU, and on no real GPU.]])

setenv("ROCM_PATH", "@rocm@")
prepend_path("PATH", "@rocm@/bin")
prepend_path("LD_LIBRARY_PATH", "@rocm@/lib")
prepend_path("CMAKE_PREFIX_PATH", "@rocm@")
