whatis("A stand-in for a site's ROCm module")
help([[Names whichever ROCm this machine has.]])

setenv("ROCM_PATH", "@rocm@")
