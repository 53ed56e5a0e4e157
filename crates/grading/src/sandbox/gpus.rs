//! The GPUs that a sandbox lets an exercise use.

use std::path::{Path, PathBuf};

use course::{Exercise, Need};

/// The device files of the GPUs that the exercise can use. Display devices are left out.
pub(crate) fn gpus_for(exercise: &Exercise) -> Vec<PathBuf> {
    let any_vendor = exercise.has(Need::Opencl);
    let mut devices = Vec::new();
    if any_vendor || exercise.has(Need::NvidiaGpu) {
        devices.extend(device_files("/dev", |name| {
            name == "dxg" || name.starts_with("nvidia") && name != "nvidia-modeset"
        }));
    }
    if (any_vendor || exercise.has(Need::AmdGpu)) && Path::new("/dev/kfd").exists() {
        devices.push("/dev/kfd".into());
        devices.extend(device_files("/dev/dri", |name| name.starts_with("renderD")));
    }
    devices
}

fn device_files(folder: &str, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let mut paths = files::entries(folder.as_ref()).unwrap_or_default();
    paths.retain(|path| is_wanted(&files::name_of(path)));
    paths
}
