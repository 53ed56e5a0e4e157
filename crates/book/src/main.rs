//! Writes the input for mdBook. `scripts/book` runs this program, and then mdBook.

use std::{env, path::PathBuf, process::ExitCode};

use causes::Failure;

fn main() -> ExitCode {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [course, out] = &folders[..] else {
        return Failure::usage("usage: book COURSE OUT").fix("just book").report();
    };
    match book::lay_out(course, out) {
        Ok(warnings) => {
            warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            ExitCode::SUCCESS
        }
        Err(failure) => failure.report(),
    }
}
