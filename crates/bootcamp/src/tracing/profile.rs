//! What `profile` prints, and the files that it writes.

use std::{
    fs::File,
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};
use trace::{Ending, Job, Profile, Symbols};

use super::OutputFlags;
use crate::console::{note, print};

/// Where one program's profile goes.
pub(super) struct Outputs {
    program: String,
    page: PathBuf,
    trace: PathBuf,
}

impl OutputFlags {
    /// Checks the files before the job runs, so that no run is wasted.
    pub(super) fn resolve(&self, program: &str) -> Result<Outputs> {
        let default = format!("{program}-profile");
        let is_folder = |path: &Path| path.is_dir() || path.to_string_lossy().ends_with('/');
        let stem = match &self.output {
            None => default.into(),
            Some(path) if is_folder(path) => path.join(default),
            Some(path) if path.extension() == Some("html".as_ref()) => path.with_extension(""),
            Some(path) => path.clone(),
        };
        let [page, trace] = [".html", ".trace.json"].map(|ending| {
            let mut path = stem.clone().into_os_string();
            path.push(ending);
            PathBuf::from(path)
        });
        let folder = stem.parent().filter(|folder| !folder.as_os_str().is_empty());
        files::check_writable(folder.unwrap_or(Path::new(".")))
            .map_err(|failure| failure.fix("choose another place with --output PATH"))?;
        let outputs = Outputs { program: program.into(), page, trace };
        outputs.check_replaceable()?;
        Ok(outputs)
    }
}

impl Outputs {
    /// Prints the summary or the JSON, and then writes the page and the trace.
    pub(super) fn write(
        &self,
        job: &Job,
        ending: Ending,
        is_simulated: bool,
        json: bool,
    ) -> Result {
        let mut profile = Profile::new(job, &Symbols::default()).named(&self.program).ended(ending);
        if is_simulated {
            profile = profile.on_simulated_gpus();
        }
        if json {
            print(&(serde_json::to_string_pretty(&profile).context("cannot write JSON")? + "\n"))?;
        } else {
            print(&format!("\n{profile}"))?;
        }

        self.write_files(&profile)?;
        note(format!(
            "\nOpen {} in a browser, for the timeline and the messages.",
            self.page.display()
        ));
        note(format!("Open {} at https://ui.perfetto.dev, for every call.", self.trace.display()));
        profile.trace_limit().into_iter().for_each(note);
        Ok(())
    }

    fn write_files(&self, profile: &Profile) -> Result {
        // The job itself may have written a file of that name.
        self.check_replaceable()?;
        files::write_with(&self.page, |output| profile.write_page(output))?;
        files::write_with(&self.trace, |output| profile.write_trace(output))
    }

    fn check_replaceable(&self) -> Result {
        for path in [&self.page, &self.trace] {
            match path.symlink_metadata() {
                Ok(_) if !is_earlier_profile(path) => {
                    let what = format!("{} exists, and is not an earlier profile", path.display());
                    return Err(Failure::usage(what)
                        .fix("move it, or choose another name with --output PATH"));
                }
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    let what = format!("cannot write {}: {error}", path.display());
                    return Err(Failure::usage(what).fix("choose another name with --output PATH"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_earlier_profile(path: &Path) -> bool {
    let mut start = Vec::new();
    // Opening anything but a plain file could block.
    path.is_file()
        && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok()
        && Profile::is_earlier_output(&start)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use causes::Status;

    use super::*;

    fn resolve(output: PathBuf) -> Result<Outputs> {
        OutputFlags { output: Some(output) }.resolve("heat")
    }

    #[test]
    fn the_output_may_be_a_folder_a_page_or_the_start_of_both_names() {
        let folder = tempfile::tempdir().unwrap();
        for (given, stem) in
            [("", "heat-profile"), ("new/", "new/heat-profile"), ("a.html", "a"), ("v1.2", "v1.2")]
        {
            let outputs = resolve(folder.path().join(given)).unwrap();
            assert_eq!(outputs.page, folder.path().join(format!("{stem}.html")));
            assert_eq!(outputs.trace, folder.path().join(format!("{stem}.trace.json")));
        }
    }

    #[test]
    fn only_an_earlier_profile_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (job, path) = (Job::default(), folder.path().join("heat"));
        let outputs = resolve(path.clone()).unwrap();
        for _ in 0..2 {
            outputs.write_files(&Profile::new(&job, &Symbols::default())).unwrap();
        }

        fs::write(&outputs.trace, "{}").unwrap();
        let failure = resolve(path).err().unwrap();
        assert!(failure.what().ends_with("heat.trace.json exists, and is not an earlier profile"));
        assert_eq!(outputs.write_files(&Profile::new(&job, &Symbols::default())), Err(failure));
        assert_eq!(fs::read(&outputs.trace).unwrap(), b"{}");
    }

    #[test]
    fn a_place_that_cannot_be_written_is_refused_at_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let status = |path| resolve(path).err().map(|failure| failure.status());
        assert_eq!(status(file.path().join("heat")), Some(Status::Unavailable));
        assert_eq!(status(file.path().with_file_name("long".repeat(100))), Some(Status::Usage));
    }
}
