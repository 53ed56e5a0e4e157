//! Notices when a target folder was built with another MPI than the one that is loaded now.

use std::fs;

use causes::{Cause, Context, Failure, Result};
use toolkits::Mpi;

use crate::{out_dir, watched_env};

/// Stops the build if the loaded MPI is not the one that this target folder was built with.
///
/// The `mpi` crate does not notice a swap. It would keep one MPI's types and constants, and the
/// program would crash in the other's library.
pub fn refuse_swapped_mpi() -> Result {
    let env = watched_env();
    let mpi = Mpi::find(&env)?;
    // An upgrade changes the header, and `update-alternatives` changes the wrapper. Neither changes
    // an environment variable, so watch the files too.
    for path in [&mpi.header].into_iter().chain(&mpi.wrapper) {
        println!("cargo::rerun-if-changed={}", path.display());
    }

    // The record goes above our own OUT_DIR, because Cargo may replace that and keep `mpi-sys`'s.
    let own = out_dir()?;
    let shared = own.ancestors().find(|folder| folder.ends_with("build")).unwrap_or(&own);
    let (record, now) = (shared.join("mpi-built-against"), mpi.to_string());
    match fs::read_to_string(&record) {
        Ok(before) if before != now => {
            let profile = if env.get("PROFILE") == Some("release") { "release" } else { "dev" };
            Err(Failure::new(format!("built against {before}, now {now}"))
                .because(Cause::MpiChangedSinceBuild)
                .fix(format!("cargo clean --profile {profile}, and build again"))
                .fix("keep a target folder for each MPI: cargo build --target-dir target/NAME"))
        }
        Ok(_) => Ok(()),
        Err(_) => fs::write(&record, now).context(format!("cannot write {}", record.display())),
    }
}
