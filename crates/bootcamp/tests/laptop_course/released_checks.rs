//! An instructor's variant is a copy of a released exercise, so those must keep working as they were.
//!
//! `exercises-of-0.1.0.tar.gz` holds, unchanged, one released exercise for each group of shared helpers.

use course::{Answer, Catalog, Checker, Exercise, Outcome, fresh_seed};
use runner::{Course, Request, Setting};

use crate::support::*;

fn todays_course() -> Catalog {
    let course = Course::find(&toolkits::Env::current()).unwrap();
    Catalog::read(&course).unwrap()
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn released_checks_and_released_answers_still_work() {
    let _turn = turn();
    let unpacked = tempfile::tempdir().unwrap();
    let archive = "crates/bootcamp/tests/laptop_course/exercises-of-0.1.0.tar.gz";
    command("tar").args(["-xf", archive, "-C"]).arg(unpacked.path()).ends(0);
    let (today, mut released) = (todays_course(), todays_course());
    released.exercises.clear();
    released.add_own(unpacked.path()).unwrap();
    assert_eq!(released.exercises.len(), 6);

    let request = Request { site: Some("none".into()), ..Request::default() };
    let setting = Setting::load(request, &runner::Silent).unwrap();
    let checker = Checker::new(&today, &setting);
    let check = |exercise: &Exercise, answer: &Answer| {
        checker.check(exercise, answer, fresh_seed()).unwrap()
    };
    for exercise in &released.exercises {
        let trials = course::trials(exercise).unwrap();
        for trial in trials.iter().filter(|trial| ["solution", "starter"].contains(&&*trial.label))
        {
            let verdict = check(exercise, &trial.answer);
            assert_eq!(trial.mismatch(&verdict), None, "{}\n{}", exercise.name, verdict.log);
        }
        // Where today's solution is the same, `author check` proves it.
        let successor = today.find(&exercise.name).unwrap();
        let saved = Answer::read(successor, &exercise.solution()).unwrap();
        if saved != Answer::read(successor, &successor.solution()).unwrap() {
            let verdict = check(successor, &saved);
            assert_eq!(verdict.outcome, Outcome::Passed, "{}\n{}", exercise.name, verdict.log);
        }
    }
}
