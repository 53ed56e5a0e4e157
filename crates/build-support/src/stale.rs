use std::fs;

use causes::{Cause, Context, Failure, Result};
use toolkits::Mpi;

use crate::{out_dir, watched_env};

/// Stops the build if the loaded MPI is not the one that this target folder was built with.
///
/// The `mpi` crate does not notice a swap. It would keep one MPI's types and constants, and the
/// program would crash in the other's library.
pub fn refuse_swapped_mpi() -> Result {
    let mpi = Mpi::find(&watched_env())?;
    // An upgrade changes the header, and `update-alternatives` the wrapper, with no variable changed.
    for path in [&mpi.header].into_iter().chain(&mpi.wrapper) {
        println!("cargo::rerun-if-changed={}", path.display());
    }

    // Beside all the packages' folders: Cargo may give ours a new one, and keep that of `mpi-sys`.
    let own = out_dir()?;
    let shared = own.ancestors().find(|folder| folder.ends_with("build")).unwrap_or(&own);
    let (record, now) = (shared.join("mpi-built-against"), mpi.to_string());
    match fs::read_to_string(&record) {
        Ok(before) if before != now => {
            Err(Failure::new(format!("built against {before}, now {now}"))
                .because(Cause::MpiChangedSinceBuild)
                .fix("cargo clean --profile dev, and build again")
                .fix("just run STEP, which keeps a target folder for each MPI"))
        }
        Ok(_) => Ok(()),
        Err(_) => fs::write(&record, now).context(format!("cannot write {}", record.display())),
    }
}
