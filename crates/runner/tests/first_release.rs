//! A program that was written against the first release's names compiles, and gets the same results.

#![allow(deprecated)]

use std::{fs, path::Path};

use runner::{BENCH, Course, Request, STEPS, Setting, Step, StepFlags};

fn frontier() -> Setting {
    Setting::new(Request { site: Some("frontier".into()), dry_run: true, ..Request::default() })
        .unwrap()
}

fn course() -> Course {
    let root = fs::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap();
    Course::Checkout { target: root.join("target"), root }
}

#[test]
fn steps_are_parsed_and_their_flags_checked() {
    assert_eq!("./step3-mpi-gpu/".parse(), Ok(STEPS[3]));
    assert!("bench".parse::<Step>().is_err());
    let sharing = StepFlags { share_gpu: true, ..StepFlags::default() };
    assert_eq!(sharing.check(&frontier(), STEPS[5]), Ok(()));
    assert_eq!(sharing.check(&frontier(), BENCH), Ok(()));
    assert_eq!(
        sharing.check(&frontier(), STEPS[1]).unwrap_err().what(),
        "step 1 has no --share-gpu"
    );
    assert_eq!(runner::check_twins(&frontier(), STEPS[7]), Ok(STEPS[1]));
    assert!(runner::check_twins(&frontier(), STEPS[3]).is_err());
}

#[test]
fn a_step_is_planned_built_and_scripted() {
    let flags = StepFlags { gpu_aware: true, count: Some(9), ..StepFlags::default() };
    assert_eq!(runner::run(&course(), &frontier(), STEPS[3], &flags), Ok(()));
    let own = Step { number: 9, package: "mine", mpi: true, gpu: false, collectives: false };
    assert!(runner::build(&course(), &frontier(), own).unwrap().ends_with("frontier/debug/mine"));
    let script = runner::script(&course(), frontier(), STEPS[3], &flags, false).unwrap();
    assert!(script.ends_with(" target/bin/step3-mpi-gpu --gpu-aware --count 9\n"), "{script}");
}
