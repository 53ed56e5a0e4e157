//! The verb `bench`.

use bench_flags::BenchFlags;
use causes::Result;
use clap::Args;
use program_flags::device_ids;
use runner::Course;
use toolkits::Env;

use crate::{
    console,
    flags::{BuildFlags, LaunchFlags, SimulatorFlag},
    print, setup,
};

#[derive(Args)]
pub(crate) struct Bench {
    /// A device such as 1, or on OpenCL PLATFORM:DEVICE; several with commas
    #[arg(long, value_name = "ID", value_parser = device_ids)]
    device: Option<String>,
    /// Let NCCL or RCCL run with several ranks on one GPU
    #[arg(long)]
    share_gpu: bool,
    #[command(flatten)]
    measuring: BenchFlags,
    #[command(flatten)]
    launch: LaunchFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    simulator: SimulatorFlag,
}

impl Bench {
    pub(crate) fn measure(self) -> Result {
        self.measuring.check()?;
        let course = Course::find(&Env::current())?;
        setup::defer_to_older_pack(&course, "bench")?;
        let mut setting = console::setting(self.launch.added_to(self.build.request()))?;
        let program = runner::bench_program(&course, &self.measuring, self.device, self.share_gpu)?;
        program.check(&setting)?;
        self.simulator.apply(&mut setting, Some(&program))?;
        setup::install(&course, program.to_install(&setting)?)?;
        runner::run_bench(&course, &setting, program, &self.measuring, print)
    }
}
