whatis("A simulation of CUDA 13.0: nvcc and the CUDA runtime")
help([[The simulator's toolkit. Its programs run on the CPU, and on no real GPU.]])

local root = "@simulator@/cuda-13.0"
setenv("CUDA_HOME", root)
prepend_path("PATH", root .. "/bin")
prepend_path("LD_LIBRARY_PATH", root .. "/lib64")
