//! Tells Intel MPI where Slurm's PMI-2 library is.
//!
//! Intel MPI links no PMI library. Under `srun` it loads the one that `I_MPI_PMI_LIBRARY` names, as
//! Slurm's MPI guide describes. Without it, some releases start each rank in a world of its own.

use std::{fs, path::PathBuf};

use memchr::memmem;
use toolkits::{Env, MpiKind};

use super::{Facts, Workload, slurm::pmi::Pmi};
use crate::{Setting, command_line::CommandLine};

const VARIABLE: &str = "I_MPI_PMI_LIBRARY";

/// Slurm's PMI-2 library, if the program uses Intel MPI and the user or the site has named none.
pub(super) fn find_library(setting: &Setting, workload: &Workload) -> Option<PathBuf> {
    let is_needed = workload.mpi == Some(MpiKind::IntelMpi) && setting.env.get(VARIABLE).is_none();
    if is_needed && !setting.plans_for_other_machine { beside_srun(&setting.env) } else { None }
}

/// The library that was installed with `srun`.
fn beside_srun(env: &Env) -> Option<PathBuf> {
    let srun = fs::canonicalize(env.which("srun")?).ok()?;
    let prefix = srun.parent()?.parent()?;
    let multiarch = format!("lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = ["lib64", "lib", &multiarch].map(|folder| prefix.join(folder));
    // PMIx installs a library of the same name. Only Slurm's reads the socket's number from PMI_FD.
    let is_slurms = |library: &PathBuf| {
        fs::read(library).is_ok_and(|bytes| memmem::find(&bytes, b"PMI_FD").is_some())
    };
    folders.into_iter().map(|folder| folder.join("libpmi2.so.0")).find(is_slurms)
}

/// Names the library to `program`, if `launcher` is `srun` with the plugin that the library needs.
pub(super) fn set_library(
    setting: &Setting,
    workload: &Workload,
    facts: &Facts,
    launcher: &[String],
    program: &mut CommandLine,
) {
    let Some(library) = &facts.slurm_pmi2_library else { return };
    let uses_pmi2 = match Pmi::choose(setting, workload, facts) {
        Pmi::Inherited { plugin, .. } => plugin == "pmi2",
        _ => plugin_in(launcher) == Some("pmi2"),
    };
    if uses_pmi2 && launcher.first().is_some_and(|name| name == "srun") {
        program.set_env(VARIABLE, library.to_string_lossy());
    }
}

/// The value of the last `--mpi` among `srun`'s arguments.
fn plugin_in(srun: &[String]) -> Option<&str> {
    srun.iter().enumerate().rev().find_map(|(index, argument)| match argument.as_str() {
        "--mpi" => srun.get(index + 1).map(String::as_str),
        _ => argument.strip_prefix("--mpi="),
    })
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use machine::{BatchSystem, Launcher, Location};

    use super::{super::LaunchPlan, *};

    #[test]
    fn the_library_goes_only_with_srun_s_pmi2_plugin() {
        let workload =
            Workload { has_ranks: true, mpi: Some(MpiKind::IntelMpi), ..Workload::default() };
        let is_set = |site_default: &str, adjust: fn(&mut Setting)| {
            let mut facts = Facts {
                slurm_pmi2_library: Some("/libpmi2.so.0".into()),
                mpirun: Some("mpirun".into()),
                ..Facts::default()
            };
            facts.slurm.mpi_default = Some(site_default.into());
            let mut setting = Setting::for_test(Location::LoginNode(BatchSystem::Slurm), &[]);
            adjust(&mut setting);
            let plan = LaunchPlan::new(&setting, &workload, &facts, CommandLine::new(["./heat"]));
            plan.unwrap().command.to_string().starts_with("I_MPI_PMI_LIBRARY=/libpmi2.so.0 ")
        };
        assert!(is_set("none", |_| ()));
        assert!(is_set("pmi2", |_| ()));
        assert!(!is_set("pspmix", |_| ()));
        assert!(!is_set("none", |setting| setting.env.set("SLURM_MPI_TYPE", "pmix")));
        assert!(!is_set("pmi2", |setting| setting.request.launcher = Some(Launcher::Mpirun)));
        assert!(is_set("pspmix", |setting| {
            setting.request.job.launcher_args = vec!["--mpi".into(), "pmi2".into()];
        }));
        assert!(!is_set("pmi2", |setting| {
            setting.request.job.launcher_args = vec!["--mpi=pmix".into()];
        }));
    }

    #[test]
    fn pmix_s_library_of_the_same_name_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let prefix = folder.path().canonicalize().unwrap();
        for name in ["bin", "lib", "lib64", "links"] {
            fs::create_dir(prefix.join(name)).unwrap();
        }
        // These stand-ins are only read, never run.
        fs::copy("/bin/true", prefix.join("bin/srun")).unwrap();
        symlink("../bin/srun", prefix.join("links/srun")).unwrap();
        fs::write(prefix.join("lib64/libpmi2.so.0"), "PMIx_Init").unwrap();
        let env = Env::from_iter([("PATH", prefix.join("links"))]);
        assert_eq!(beside_srun(&env), None);

        fs::write(prefix.join("lib/libpmi2.so.0"), "PMI_FD").unwrap();
        assert_eq!(beside_srun(&env), Some(prefix.join("lib/libpmi2.so.0")));
    }
}
