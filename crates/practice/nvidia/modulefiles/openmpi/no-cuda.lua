whatis("A real Open MPI that is not GPU-aware, in a simulation of a cluster")
help([[It crashes on a pointer to device memory, as it does with a real GPU.]])

prepend_path("PATH", "@folder@/openmpi/no-cuda/bin")

-- Without root, this is conda-forge's Open MPI too, with its GPU support left out.
setenv("OMPI_MCA_accelerator", "null")
setenv("OMPI_CC", "gcc")
setenv("OMPI_CXX", "g++")
setenv("OMPI_FC", "gfortran")
