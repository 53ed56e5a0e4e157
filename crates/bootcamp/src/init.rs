//! The verb `init`, which writes a copy of the course into a new folder.

use std::path::PathBuf;

use causes::{Result, command_name};
use clap::Args;
use runner::quote;

use crate::{course_files, new_folder::NewFolder, note};

#[derive(Args)]
pub(crate) struct Init {
    /// A new or empty folder
    dir: PathBuf,
}

impl Init {
    pub(crate) fn write_out(self) -> Result {
        let files = course_files::read()?;
        NewFolder::check(&self.dir)?.fill(&files)?;
        let command = command_name();
        note(format_args!(
            "Wrote the course's {} files. Start with:\n  cd {}\n  {command} run step0\n  {command} learn",
            files.len(),
            quote(&self.dir.to_string_lossy())
        ));
        Ok(())
    }
}
