whatis("A simulation of Cray's compilers: cc, CC and ftn")
help([[Stand-ins for Cray's compiler wrappers. They link MPI if cray-mpich is loaded, and GTL as well
with --offload-arch or craype-accel-amd-gfx942.]])

setenv("CRAYPE_VERSION", "2.7.35")
setenv("CRAYPE_DIR", "@craype@")
prepend_path("PATH", "@craype@/bin")
