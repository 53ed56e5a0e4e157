//! What an ELF file will load, the GPU code in it, and what is wrong with either.
//!
//! The file is read and never run.
//!
//! ```
//! use linkage::{Gpus, Inspector};
//! use toolkits::Env;
//!
//! let mut inspector = Inspector::new(Env::current());
//! let report = inspector.inspect("/bin/sh".as_ref())?;
//! for library in report.libraries() {
//!     println!("{} => {:?}", library.name(), library.path());
//! }
//! assert!(report.gpu_archs().is_empty());
//! assert!(report.findings(&Gpus::named("sm_90")?).is_empty());
//! # Ok::<(), causes::Failure>(())
//! ```

#![forbid(unsafe_code)]

mod catalog;
mod changes;
mod elf;
mod findings;
mod gpu;
mod inspector;
mod loader;
#[cfg(test)]
mod mutation;
mod report;
mod snapshot;
mod summary;
mod tree;
mod whereabouts;
mod window;

pub use changes::Change;
pub use gpu::{Gpu, Gpus};
pub use inspector::Inspector;
pub use report::{Library, Report, Rule};
pub use snapshot::Snapshot;
pub use summary::Summary;
pub use tree::{BLIND_SPOTS, Style, printable};
