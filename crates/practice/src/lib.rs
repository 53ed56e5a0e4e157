//! The practice cluster: a login node and two nodes of four simulated GPUs, with a real Slurm, a real
//! Lmod and real MPIs, in namespaces that an ordinary user may make.
//!
//! The Rust code decides what must be installed, prepares it, and returns the command that logs in.
//! The cluster itself is shell scripts and templates, so that a test or an exercise's check can use a
//! part of it where nothing can be built:
//!
//! | Path | Holds |
//! |---|---|
//! | `slurm/` | `start` makes the namespaces, and `init` runs Slurm in them. `scripts/with-slurm` calls it |
//! | `make-software` | Lays out one vendor's modules, compilers, profile and site |
//! | `cray/` | The stand-in for a Cray: its MPI, GTL, wrappers and modules. `scripts/make-cray-tree` calls it |
//! | `nvidia/` | The modules of `--vendor nvidia` |
//! | `login/`, `sites/` | The login node's shell, and what tells our own verbs about the cluster |
//!
//! ```no_run
//! use runner::{Course, Request, Setting, Silent, Simulator};
//!
//! let setting = Setting::load(Request::default(), &Silent)?;
//! let course = Course::find(&setting.env)?;
//! let cluster = practice::Cluster::new(&course, &setting.env, toolkits::Vendor::Amd)?;
//! let simulator = Simulator::prepare(&course, &setting)?;
//! let sinfo = cluster.prepare(&simulator, &Silent)?.arg("sinfo").status();
//! # causes::Result::Ok(())
//! ```

mod cluster;
mod namespaces;
mod tool;

pub use cluster::Cluster;
pub use namespaces::check_namespaces;
pub use tool::Tool;
