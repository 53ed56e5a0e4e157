//! What is here: the scheduler, the modules, the site, and the learner's own settings.

mod config;
mod modules;
mod scheduler;
mod site;
pub mod toml_file;
mod visible;
mod wall_time;

pub use config::{Config, JobSettings};
pub use modules::{keeping_loaded, load_modules, loaded_modules, module_init_script};
pub use scheduler::{Launcher, Place, Scheduler};
pub use site::Site;
pub use visible::{VisibleGpus, visible_gpus};
pub use wall_time::WallTime;
