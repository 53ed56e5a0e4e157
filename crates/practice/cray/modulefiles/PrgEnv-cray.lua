whatis("A simulation of Cray's default programming environment")
help([[Loads cce and cray-mpich. As on a real Cray, cc then passes an option that Rust's linker rejects.]])

setenv("PE_ENV", "CRAY")
load("cce/20.0.0", "cray-mpich/9.0.1")
