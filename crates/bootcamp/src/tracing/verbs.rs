//! What `debug` and `profile` do with a job's record.

use causes::{Failure, Result};
use linkage::printable;
use runner::{PreloadLibrary, Reporter};

use super::{
    Debug, Profile, ResultFlags,
    findings::{JsonReport, Judgement},
    recording::{self, Recorded, Recorder},
};
use crate::{
    console::{Console, StderrConsole},
    note, print,
    programs::Runnable,
};

impl Debug {
    pub(crate) fn run(self) -> Result {
        let mut json: Option<JsonReport> = None;
        let on_end = |recorded: Recorded| {
            let judgement = Judgement::of(&recorded);
            if self.results.json {
                json.get_or_insert_default().add(judgement.report, recorded.job.is_simulated);
            } else {
                print(&judgement.text())?;
            }
            judgement.verdict.map(|lines| note(printable(&lines)))
        };
        let mut recorder = Recorder::new(self.results.keep_record.clone(), on_end)?;
        let result = match self.run.resolve(self.results.reporter())? {
            (Runnable::Program(program), setting) => program.run_monitored(&setting, &mut recorder),
            (Runnable::CppVersions(all), setting) => all.run_monitored(&setting, &mut recorder),
        };
        if let Some(json) = json {
            print(&json.text()?)?;
        }
        result
    }
}

impl Profile {
    pub(crate) fn run(self) -> Result {
        let (Runnable::Program(program), setting) = self.run.resolve(self.results.reporter())?
        else {
            return Err(Failure::usage("a profile is of one program, and --cmake runs several")
                .fix("`run step7 --cmake` prints the path of each, which you can profile"));
        };
        let (outputs, json) = (self.output.resolve(&program.short_name())?, self.results.json);
        let recorder = Recorder::new(self.results.keep_record, |recorded: Recorded| {
            let Recorded { record, ending, job, blind_spot } = &recorded;
            job.verdict.iter().for_each(|line| note(printable(line)));
            if json || record.coverage().processes > 0 || blind_spot.is_none() {
                outputs.write(record, *ending, job.is_simulated, json)?;
            }
            if job.verdict.is_ok() {
                return blind_spot.clone().map_or(Ok(()), Err);
            }
            // The same record says why the job failed.
            let judgement = Judgement::of(&recorded);
            judgement.text().lines().for_each(note);
            judgement.verdict.map(drop)
        })?;
        program.run_monitored(&setting, &mut recorder.timing_device())
    }
}

impl ResultFlags {
    fn reporter(&self) -> &'static dyn Reporter {
        if self.json { &StderrConsole } else { &Console }
    }
}

/// The library that `dist` adds to a pack.
pub(crate) fn library_for_pack() -> Result<Option<PreloadLibrary>> {
    Ok(Some(recording::library()))
}
