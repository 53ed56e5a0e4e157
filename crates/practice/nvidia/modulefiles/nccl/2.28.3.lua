whatis("A simulation of NCCL 2.28.3")
help([[The simulator's collectives. Link them with -lnccl.]])

local root = "@simulator@/nccl-2.28.3"
setenv("NCCL_HOME", root)
prepend_path("CPATH", root .. "/include")
prepend_path("LIBRARY_PATH", root .. "/lib")
prepend_path("LD_LIBRARY_PATH", root .. "/lib")
prepend_path("CMAKE_PREFIX_PATH", root)
