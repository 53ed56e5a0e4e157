//! Saving one environment's view, and comparing another's with it.

mod fixture;

use fixture::Fixture;
use linkage::{Gpus, Snapshot, Summary};

fn snapshot(fixture: &Fixture, name: &str) -> Snapshot {
    let report = fixture.inspect(name).unwrap();
    Snapshot::new(
        &fixture.environment(),
        vec![Summary::new(&report, &report.findings(&Gpus::NONE))],
    )
}

#[test]
fn a_release_swapped_behind_the_same_path_shows() {
    let fixture = Fixture::new();
    fixture.library("old/libx.so", "");
    fixture.library("new/libx.so", "");
    fixture.sh("ln -s old current");
    fixture.program("old/libx.so -Wl,-rpath,@/current");
    snapshot(&fixture, "app").save(&fixture.path("login.json")).unwrap();
    let login = Snapshot::load(&fixture.path("login.json")).unwrap();
    let changes = |name| login.file_changes(&snapshot(&fixture, name).files()[0]);
    assert_eq!(changes("app").unwrap(), []);

    fixture.sh("ln -sfn new current; mkdir job; cp app job");
    let [change] = &changes("job/app").unwrap()[..] else { panic!("one change is expected") };
    assert!(change.before.as_ref().unwrap().contains("/old/libx.so"));
    assert!(change.after.as_ref().unwrap().contains("/new/libx.so"));
    assert_eq!(changes("new/libx.so"), None);
}

#[test]
fn only_a_snapshot_of_this_version_is_read() {
    let fixture = Fixture::new();
    for (contents, message) in [
        (r#"{"version": 2}"#, "format 2"),
        (r#"{"version": 1}"#, "missing field"),
        ("libc.so.6 => /lib/libc.so.6", "not as --save wrote it"),
    ] {
        fixture.write("saved", contents);
        assert!(Snapshot::load(&fixture.path("saved")).unwrap_err().what().contains(message));
    }
    assert!(Snapshot::load("/dev/zero".as_ref()).unwrap_err().what().contains("limit"));
}

#[test]
fn saving_does_not_overwrite_a_program() {
    let fixture = Fixture::new();
    fixture.program("");
    assert!(snapshot(&fixture, "app").save(&fixture.path("app")).is_err());
    fixture.sh("./app");
}
