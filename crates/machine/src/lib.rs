//! What is here: the scheduler, the modules, the site, the learner's settings, devices and health.

mod compat;
pub mod compilers;
mod config;
pub mod devices;
pub mod health;
mod modules;
mod parallel;
pub mod probe;
mod scheduler;
mod site;
pub mod toml_file;
mod version;
mod visible;
mod wall_time;

pub use config::{Config, JobSettings};
pub use modules::{keeping_loaded, load_modules, loaded_modules, module_init_script};
pub use scheduler::{Launcher, Place, Scheduler};
pub use site::Site;
pub use visible::{VisibleGpus, visibility, visible_gpus};
pub use wall_time::WallTime;
