//! Step 6: what the steps will load, and whether it fits together.
//!
//! It links neither MPI nor a GPU runtime, so it starts where both are broken.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use causes::{Context, Failure, Result};
use linkage::{BLIND_SPOTS, Gpus, Inspector, Style};
use toolkits::Env;

fn main() -> ExitCode {
    check().map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn check() -> Result {
    let mut programs: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if programs.is_empty() {
        programs = steps_beside_this_one().context("cannot list the built steps")?;
    }

    // The answer belongs to an environment, not to a file: load a module and it may change.
    let env = Env::current();
    let gpus = env.get("BOOTCAMP_ARCH").map_or_else(|| Ok(Gpus::present(&env)), Gpus::named)?;
    let mut inspector = Inspector::new(env);

    let mut text = String::new();
    let mut finding_count = 0;
    for program in &programs {
        // What `ldd` would list, worked out by reading the files.
        let report = inspector.inspect(program)?;
        // What a sharp eye would notice in that list.
        let mut findings = report.findings(&gpus);
        findings.extend(report.damage());
        finding_count += findings.len();
        text += &report.tree(Style::default());
        text += &report.verdict(&findings, &gpus, Style::default());
        text += "\n";
    }
    // Not `println!`, which panics when the reader has gone, as after `| head`.
    let _ = writeln!(io::stdout(), "{text}Checked {} program(s). {BLIND_SPOTS}", programs.len());

    match finding_count {
        0 => Ok(()),
        count => Err(Failure::new(format!("{count} finding(s)"))),
    }
}

/// Cargo puts every binary of a workspace in one folder.
fn steps_beside_this_one() -> io::Result<Vec<PathBuf>> {
    let mut steps = Vec::new();
    for entry in env::current_exe()?.with_file_name("").read_dir()? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with("step")
            && entry.path().extension().is_none()
        {
            steps.push(entry.path());
        }
    }
    steps.sort();
    Ok(steps)
}
