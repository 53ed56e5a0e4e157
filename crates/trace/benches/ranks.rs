//! Times reading and judging the records of up to 4,096 made-up ranks. To build it as `bootstrap`
//! builds the command:
//!
//! ```text
//! cargo bench -p trace --bench ranks --profile dev --config crates/bootcamp/first-run.toml
//! ```
//!
//! Each rank makes 1,000 calls: a halo exchange and an allreduce in each step. The library's own
//! code writes the files.

#[path = "../tests/support/mod.rs"]
mod support;

use std::{fs, process::Command, time::Instant};

use causes::Cause;
use support::Mpi;
use trace::{Ending, Job, Symbols, judge, preload};

const STEPS: u32 = 167;
const CALLS_PER_STEP: u32 = 6;

fn main() {
    let library = support::library_with(Mpi::None, &["made_up_mpi.c"]);
    let program = support::compile(Mpi::None, "made_up_ranks.c", &[library.to_str().unwrap()]);

    println!("job       ranks     calls  read s  judge s  total s   CPU s  CPU ns a call");
    for (name, ending) in
        [("clean", Ending::Exited { succeeded: true }), ("deadlock", Ending::Deadlocked)]
    {
        let deadlocks = ending == Ending::Deadlocked;
        for ranks in [256, 1024, 4096] {
            let folder = tempfile::tempdir().unwrap();
            let mut writer = Command::new(&program);
            writer.args([ranks, STEPS, deadlocks.into()].map(|number| number.to_string()));
            support::succeed(writer.envs(preload::environment(&library, folder.path())));

            let (start, cpu_before) = (Instant::now(), cpu_seconds());
            let job = Job::read(folder.path()).unwrap();
            let read = start.elapsed().as_secs_f64();
            let report = judge(&job, ending, &Symbols::default());
            let (total, cpu) = (start.elapsed().as_secs_f64(), cpu_seconds() - cpu_before);

            let causes: Vec<Cause> = report.findings.iter().map(|it| it.cause).collect();
            let expected = if deadlocks { &[Cause::MpiDeadlock][..] } else { &[] };
            assert!(causes == expected && report.notes.is_empty(), "{report:#?}");
            let calls = ranks * STEPS * CALLS_PER_STEP;
            let (judging, for_each_call) = (total - read, cpu * 1e9 / f64::from(calls));
            println!(
                "{name:9}{ranks:6}{calls:10}{read:8.2}{judging:9.2}{total:9.2}{cpu:8.2}{for_each_call:15.0}"
            );
        }
    }
}

/// Other programs on the machine affect this less than the wall time.
fn cpu_seconds() -> f64 {
    let counters = fs::read_to_string("/proc/self/schedstat").unwrap_or_default();
    let nanoseconds = counters.split(' ').next().and_then(|first| first.parse().ok());
    nanoseconds.unwrap_or(f64::NAN) / 1e9
}
