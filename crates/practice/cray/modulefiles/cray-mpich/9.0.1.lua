whatis("A simulation of Cray MPICH: mpicc, mpic++ and mpifort")
help([[A stand-in, made from MPICH. It reads device memory only if the program links GTL, which these
wrappers do not add, and MPICH_GPU_SUPPORT_ENABLED=1 is set. Start its programs with srun.]])

setenv("CRAY_MPICH_DIR", "@mpi@")
setenv("CRAY_MPICH_ROOTDIR", "@mpi_root@")
setenv("PE_MPICH_GTL_DIR_amd_gfx942", "-L@gtl@")
setenv("PE_MPICH_GTL_LIBS_amd_gfx942", "-lmpi_gtl_hsa")
prepend_path("PATH", "@mpi@/bin")
