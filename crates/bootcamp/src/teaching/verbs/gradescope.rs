//! The verb `gradescope`.

use std::path::Path;

use causes::Result;
use grading::Assignment;

use super::progress;
use crate::{note, print};

pub(super) fn pack(assignment: &Assignment, zip: &Path) -> Result {
    let skipped = grading::create_autograder(assignment, zip, &progress::show)?;
    if !skipped.is_empty() {
        note(format_args!(
            "Note: these need a real GPU or Slurm, so Gradescope will leave them ungraded: {}",
            skipped.join(", ")
        ));
    }
    // Gradescope would count an ungraded exercise's points as lost.
    let graded = assignment.tasks().into_iter().filter(|task| !skipped.contains(&&*task.name));
    print(&format!(
        "{} is the autograder of {}. Upload it to Gradescope, and set the autograder's points to {}.\n",
        zip.display(),
        assignment.name,
        graded.fold(0.0, |points, task| points + task.points)
    ))
}
