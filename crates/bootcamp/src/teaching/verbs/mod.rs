//! What each verb of a class does.

mod grade;
mod gradescope;
mod progress;
mod reports;
mod submit;

use std::path::Path;

use causes::Result;
use grading::Assignment;
use runner::Course;
use toolkits::Env;

use super::{AssignmentFlag, Verb};
use crate::print;

impl Verb {
    pub(crate) fn run(self) -> Result {
        let course = Course::find(&Env::current())?;
        match self {
            Self::Submit(arguments) => arguments.run(&course),
            Self::Update { handout } => submit::update(&course, &handout),
            Self::Handout { dir, assignment } => hand_out(&assignment.load(&course)?, &dir),
            Self::Grade(arguments) => arguments.run(&course),
            Self::Gradescope { zip, assignment } => {
                gradescope::pack(&assignment.load(&course)?, &zip)
            }
        }
    }
}

impl AssignmentFlag {
    fn load(&self, course: &Course) -> Result<Assignment> {
        Assignment::load(course, self.assignment.as_deref())
    }
}

fn hand_out(assignment: &Assignment, folder: &Path) -> Result {
    grading::create_handout(assignment, folder, &progress::show)?;
    let tasks = assignment.tasks();
    print(&format!(
        "{} holds revision {} of {}: {} exercise(s), {} point(s), and no solution.\n{}",
        folder.display(),
        assignment.revision,
        assignment.name,
        tasks.len(),
        tasks.iter().map(|task| task.points).sum::<f64>(),
        assignment.late.describe().map(|sentence| sentence + "\n").unwrap_or_default()
    ))
}
