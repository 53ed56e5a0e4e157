//! The verb `practice`: a shell, or one command, on the practice cluster's login node.

use std::ffi::OsString;

use causes::{Result, command_name};
use clap::{Args, ValueEnum};
use machine::Launcher;
use practice::Cluster;
use runner::{Course, Request, Simulator};
use toolkits::Vendor;

use crate::{console, course_files, note, setup};

#[derive(Args)]
pub(crate) struct Practice {
    /// Whose GPUs, compilers and MPI the cluster has
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    vendor: VendorFlag,
    /// Run this on the login node, in place of a shell, and exit with its status
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum VendorFlag {
    /// Like a Cray with gfx942: ROCm, Cray's compilers and Cray MPICH
    #[default]
    Amd,
    /// With sm_90: CUDA, NCCL and Open MPI
    Nvidia,
}

impl Practice {
    /// Replaces this process, and so returns only if it fails.
    pub(crate) fn log_in(self) -> Result {
        let (vendor, gpus) = match self.vendor {
            VendorFlag::Amd => (Vendor::Amd, "AMD gfx942"),
            VendorFlag::Nvidia => (Vendor::Nvidia, "NVIDIA sm_90"),
        };
        // The cluster runs on this machine, whichever site the user's config file names.
        let setting = console::setting(Request {
            launcher: Some(Launcher::Local),
            site: Some("none".into()),
            ..Request::default()
        })?;
        let course =
            Course::find(&setting.env).or_else(|_| course_files::in_cache(&setting.env))?;
        let cluster = Cluster::new(&course, &setting.env, vendor)?;
        setup::install(&course, cluster.to_install(&setting))?;
        let simulator = Simulator::prepare(&course, &setting)?;
        let mut login = cluster.prepare(&simulator, &console::Console)?;

        note(format_args!(
            "The practice cluster, a simulation: 2 nodes, each with 4 {gpus} GPUs that the CPU plays."
        ));
        if self.command.is_empty() {
            note(format_args!(
                "This is its login node, which has your files, no GPU and no network. Timings mean nothing.\n\
                 Try: sinfo, module avail, {} run step5. Leave with exit, which ends your jobs.",
                command_name()
            ));
        }
        setup::exec(login.args(self.command))
    }
}
