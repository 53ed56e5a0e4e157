//! Step 7: says what its build decided and why, and then runs the kernel that was built.

mod native;

use std::process::ExitCode;

use causes::{Failure, Result};
use clap::Parser;
use native::DeviceId;

const COUNT: usize = 8;

// `Args` has a field for each flag in program.toml. build.rs generates it.
include!(concat!(env!("OUT_DIR"), "/args.rs"));

fn main() -> ExitCode {
    let args = Args::parse();
    println!("Backend:       {}", env!("DECIDED_BACKEND"));
    println!("Compiler:      {}", env!("DECIDED_COMPILER"));
    println!("Architectures: {}", env!("DECIDED_ARCHS"));
    println!("Runtime:       {}", env!("DECIDED_RUNTIME"));
    println!("GTL:           {}", env!("DECIDED_GTL"));
    println!("Link flags:    {}", env!("DECIDED_LINK_FLAGS"));
    verify_kernel(args.device).map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn verify_kernel(choice: Option<DeviceId>) -> Result {
    let mut values = [-1; COUNT];
    let device = native::squares(choice, &mut values)?;
    if let Some((i, value)) = (0..).zip(values).find(|&(i, value)| value != i * i) {
        return Err(Failure::new(format!("{device} says that {i} squared is {value}")));
    }
    println!("Kernel: verified the squares {values:?} on {device}");
    Ok(())
}
