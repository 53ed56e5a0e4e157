use std::env::{self, VarError};

fn main() -> Result<(), VarError> {
    // The cray-mpich module sets these. GTL's two hold ready flags: -L… and -l….
    let mpi_dir = env::var("CRAY_MPICH_DIR")? + "/lib";
    let gtl_dir_flag = env::var("PE_MPICH_GTL_DIR_amd_gfx942")?;
    let gtl_flag = env::var("PE_MPICH_GTL_LIBS_amd_gfx942")?;
    let (gtl_dir, gtl) = (gtl_dir_flag.trim_start_matches("-L"), gtl_flag.trim_start_matches("-l"));

    for dir in [&mpi_dir, gtl_dir] {
        println!("cargo::rustc-link-search=native={dir}");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{dir}");
    }
    println!("cargo::rustc-link-lib=mpi_cray");
    // The stand-in keeps most of MPI in this second library.
    println!("cargo::rustc-link-lib=inner");
    // The program calls nothing in GTL, so the linker would drop it as unneeded.
    println!("cargo::rustc-link-arg=-Wl,--push-state,--no-as-needed,-l{gtl},--pop-state");
    Ok(())
}
