//! Files that are damaged, cut short, or no records at all.

use std::{
    os::unix::fs::{FileExt, symlink},
    process::Command,
    sync::LazyLock,
};

use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::{
    Ending, Profile, Report, judge,
    record::{file::RecordFile, format::Header},
};

/// The records of two real ranks, each with its areas moved together so that most bytes count.
static RECORDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let running = Running::start(launch("everything").ranks(2));
    running.until(|process| !process.incidents.is_empty() && is_waiting(process));
    running.freeze();
    let pack = |path: &PathBuf| {
        let (file, mut header) =
            (File::open(path).unwrap(), RecordFile::open(path).unwrap().header);
        let mut areas = Vec::new();
        for area in &mut header.areas {
            let mut bytes = vec![0; area.used as usize];
            file.read_exact_at(&mut bytes, area.offset).unwrap();
            area.offset = (size_of::<Header>() + areas.len()) as u64;
            areas.extend(bytes);
        }
        [bytemuck::bytes_of(&header), &areas].concat()
    };
    running.files().iter().map(pack).collect()
});

thread_local! {
    static SYMBOLS: Symbols = Symbols::default();
}

/// Does all that the commands do with a record, in which the first file is `changed`.
fn read_and_judge(changed: &[u8]) -> (Job, Report) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("0.record"), changed).unwrap();
    fs::write(folder.path().join("1.record"), &RECORDS[1]).unwrap();
    Job::read_live(folder.path()).unwrap();
    let job = Job::read(folder.path()).unwrap();
    let report = SYMBOLS.with(|symbols| {
        let profile = Profile::new(&job, symbols);
        profile.write_trace(&mut std::io::sink()).unwrap();
        profile.write_page(&mut std::io::sink()).unwrap();
        judge(&job, Ending::Deadlocked, symbols);
        judge(&job, Ending::Exited { succeeded: false }, symbols)
    });
    (job, report)
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_change_to_a_record_makes_the_reader_or_a_judge_panic(
        changes in prop::collection::vec(
            (any::<Index>(), prop_oneof![0..70u32, u32::MAX - 2.., Just(1 << 31), any::<u32>()]),
            1..12,
        ),
    ) {
        let mut bytes = RECORDS[0].clone();
        // Most of a slot is zeros, so the words that are not, and those after them, are chosen.
        let is_used = |&at: &usize| bytes[at - 4..at + 4] != [0; 8];
        let places: Vec<usize> = (8..bytes.len()).step_by(4).filter(is_used).collect();
        for (index, value) in changes {
            let at = *index.get(&places);
            bytes[at..at + 4].copy_from_slice(&value.to_ne_bytes());
        }
        let (job, _) = read_and_judge(&bytes);
        prop_assert!(job.processes.is_sorted_by_key(|process| process.rank.unwrap_or(u32::MAX)));
        prop_assert_eq!(job.processes.len() + job.unreadable.len() + job.other_jobs_processes, 2);
    }

    #[test]
    fn a_record_that_is_cut_short_is_noted_and_gives_no_new_finding(length: Index) {
        let (_, report) = read_and_judge(&RECORDS[0][..length.index(RECORDS[0].len())]);
        let notes = report.notes.concat();
        prop_assert!(notes.contains("cut short") || notes.contains("cannot be read"), "{notes}");
        static WHOLE: LazyLock<Report> = LazyLock::new(|| read_and_judge(&RECORDS[0]).1);
        for finding in &report.findings {
            prop_assert!(WHOLE.findings.iter().any(|it| it.cause == finding.cause), "{finding:?}");
        }
    }
}

#[test]
fn a_header_that_claims_huge_areas_is_read_only_as_far_as_there_is_data() {
    let mut header: Header = bytemuck::pod_read_unaligned(&RECORDS[0][..size_of::<Header>()]);
    for area in &mut header.areas {
        (area.offset, area.used) = (4096, u64::MAX);
    }
    let folder = tempfile::tempdir().unwrap();
    let file = File::create(folder.path().join("0.record")).unwrap();
    file.write_all_at(bytemuck::bytes_of(&header), 0).unwrap();
    file.set_len(8 << 30).unwrap();
    let process = &Job::read(folder.path()).unwrap().processes[0];
    assert!(process.log.is_empty() && process.totals.is_empty() && process.pending.is_empty());
}

#[test]
fn what_is_no_record_is_named_and_is_neither_followed_nor_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("elsewhere"), &RECORDS[0]).unwrap();
    support::succeed(Command::new("mkfifo").arg(path("a.record")));
    symlink(path("elsewhere"), path("b.record")).unwrap();
    fs::create_dir(path("c.record")).unwrap();
    fs::write(path("d\x1b.record"), "some other file").unwrap();
    fs::write(path("e.record"), [&RECORDS[0][..8], &[2; 4], &RECORDS[0][12..]].concat()).unwrap();
    let job = Job::read(folder.path()).unwrap();
    assert!(job.processes.is_empty());
    assert_eq!(
        job.unreadable,
        [
            "The record a.record cannot be read: it is not a regular file.",
            "The record b.record cannot be read: it is not a regular file.",
            "The record c.record cannot be read: it is not a regular file.",
            "The record d .record cannot be read: it is not a record.",
            "The record e.record cannot be read: it has format 33686018, and this release reads format 1.",
        ]
    );

    symlink(path("target"), path("reader")).unwrap();
    assert!(crate::record::ask_to_freeze(folder.path()).is_err() && !path("target").exists());
}
