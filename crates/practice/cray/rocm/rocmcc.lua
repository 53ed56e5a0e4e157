whatis("A simulation of Tuolumne's MPI wrappers for ROCm: mpiamdclang++ and mpic++")
help([[Loads rocm and cray-mpich, and stand-ins for the site's own MPI wrappers, which add GTL.]])

depends_on("rocm/6.4.3", "cray-mpich/9.0.1")
-- The priority keeps these in front of cray-mpich's wrappers, even if that is loaded again.
prepend_path{"PATH", "@tree@/rocmcc/bin", priority = 100}
