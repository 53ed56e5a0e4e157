//! Most MPIs that can read GPU memory do so only when a variable tells them to.

use toolkits::{MpiKind, Vendor};

use super::mpirun;
use crate::{Setting, built::Built, line::Line, note};

/// Adds the MPI's switch to `program`, and says what was done.
pub(super) fn turn_on(setting: &Setting, built: &Built, program: &mut Line) {
    let mpi = built.mpi.unwrap_or(MpiKind::Other);
    let outcome = match built.vendor() {
        None => "none is needed, as any MPI can read OpenCL's shared virtual memory".into(),
        Some(vendor) if mpi.gpu_switch(vendor).is_empty() => {
            format!("{mpi} has none for {vendor} GPUs")
        }
        Some(Vendor::Nvidia) if mpi == MpiKind::OpenMpi && open_mpi_lacks_cuda(setting, built) => {
            "left off, as this Open MPI was built without CUDA and would abort on it".into()
        }
        Some(vendor) => {
            let switch = mpi.gpu_switch(vendor);
            switch.iter().for_each(|&(name, on)| program.set(name, on));
            let shown: Vec<String> =
                switch.iter().map(|(name, on)| format!("{name}={on}")).collect();
            format!("{}, for {mpi}", shown.join(" "))
        }
    };
    note(format_args!("GPU-aware switch: {outcome}"));
}

fn open_mpi_lacks_cuda(setting: &Setting, built: &Built) -> bool {
    let info = mpirun::path(setting, built)
        .filter(|_| !setting.elsewhere)
        .map(|path| path.with_file_name("ompi_info"));
    let listing = info.and_then(|info| {
        setting.env.output(info, &["--parsable", "--param", "mpi", "all", "--level", "4"])
    });
    listing.is_some_and(|listing| listing.contains("built_with_cuda_support:value:false"))
}
