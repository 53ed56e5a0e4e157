//! Finds MPI, CUDA, ROCm, NCCL, RCCL, OpenCL and libclang on this machine.
//!
//! Build scripts and the `bootcamp` command both use this crate, so a build and its diagnosis
//! always agree. Every search takes an [`Env`], a set of environment variables, because loading a
//! module changes the result. A search that fails lists each location that it tried.
//!
//! - [`Mpi`], [`Cuda`], [`Rocm`], [`Collectives`] and [`Gtl`] each have a `find` function.
//! - [`Backend`], [`Vendor`] and [`Archs`] describe what a build targets.
//! - [`is_simulated`] tells the simulator's toolkits from the vendors'.
//! - [`gpus_present`] lists the machine's GPUs, and [`runs_on`] says whether code runs on one.
//!
//! ```
//! use toolkits::{Archs, Env, Mpi, Vendor};
//!
//! let mut env = Env::current();
//! match Mpi::find(&env) {
//!     Ok(mpi) => println!("{mpi}, launched by {:?}", mpi.launcher(&env)),
//!     Err(failure) => println!("{failure}"),
//! }
//!
//! env.set("BOOTCAMP_ARCH", "gfx942");
//! let (archs, _source) = Archs::resolve(&env, Vendor::Amd)?;
//! assert_eq!(archs.compiler_flags(), ["--offload-arch=gfx942"]);
//! # causes::Result::Ok(())
//! ```

mod arch;
mod arch_compatibility;
mod backend;
mod compat;
mod cuda;
mod env;
mod flags;
mod gpus;
mod gtl;
mod host;
mod identify;
mod launcher;
mod libraries;
mod loading;
mod mpi;
mod mpi_kind;
mod probe_timeout;
mod rocm;
mod search;
mod simulator;

pub use arch::Archs;
pub use arch_compatibility::runs_on;
pub use backend::{Backend, Vendor};
#[allow(deprecated)]
pub use compat::PATIENCE_VARIABLE;
pub use cuda::Cuda;
pub use env::{Env, SEARCH_VARIABLES};
pub use gpus::gpus_present;
pub use gtl::Gtl;
pub use host::host_name;
pub use launcher::{launcher_for_library, launcher_kind, launcher_on_path};
pub use libraries::{
    Collectives, bindgen_variables, is_system_dir, libclang, opencl_drivers, opencl_headers,
    opencl_loader,
};
pub use loading::loaded_for;
pub use mpi::Mpi;
pub use mpi_kind::MpiKind;
pub use probe_timeout::PROBE_TIMEOUT_VARIABLE;
pub use rocm::Rocm;
pub use search::Found;
pub use simulator::{clang, is_simulated, simulated_arch, simulates};
pub use supervisor::output_within;
