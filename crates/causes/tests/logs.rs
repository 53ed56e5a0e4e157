//! The sample logs in `logs`, both unchanged and altered as terminals and launchers alter them.
//!
//! In those files, a line `=== LABEL` starts a log. The label is its top-ranked cause, `unknown` if it
//! shows an error and no cause, `none` if it shows neither, or `unrelated` if only "no cause" matters.

use std::{fs, path::Path};

use causes::{
    Cause,
    matcher::{Certainty, Finding, Report, Scanner},
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

fn report(log: impl AsRef<[u8]>) -> Report {
    let mut scanner = Scanner::default();
    scanner.feed(log.as_ref());
    scanner.report()
}

fn scan(log: impl AsRef<[u8]>) -> Vec<Finding> {
    report(log).findings
}

fn ids(log: impl AsRef<[u8]>) -> Vec<&'static str> {
    scan(log).iter().map(|found| found.cause.id()).collect()
}

fn labelled_logs() -> Vec<(String, String)> {
    let mut logs = Vec::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/logs")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        for section in text.split("\n=== ").skip(1) {
            let (label, log) = section.split_once('\n').unwrap();
            logs.push((label.into(), log.into()));
        }
    }
    assert!(logs.len() > Cause::all().count());
    logs
}

#[track_caller]
fn assert_labels_hold(mangle: impl Fn(&str) -> Vec<u8>) {
    let mut wrong = String::new();
    for (label, log) in labelled_logs() {
        let Report { findings, first_error, .. } = report(mangle(&log));
        let found: Vec<_> = findings.iter().map(|found| found.cause.id()).collect();
        let is_right = match label.as_str() {
            "unknown" => found.is_empty() && first_error.is_some(),
            "none" => found.is_empty() && first_error.is_none(),
            "unrelated" => found.is_empty(),
            id => found.first() == Some(&id) && first_error.is_some(),
        };
        if !is_right {
            let error = first_error.map(|error| error.text);
            wrong += &format!("\n=== {label}, but found {found:?} and the error {error:?}\n{log}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn each_line(log: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    log.lines().map(change).collect::<String>().into()
}

#[test]
fn unchanged() {
    assert_labels_hold(|log| log.into());
}

#[test]
fn with_crlf_and_with_cr_alone() {
    assert_labels_hold(|log| log.replace('\n', "\r\n").into());
    assert_labels_hold(|log| log.replace('\n', "\r").into());
}

#[test]
fn with_colour_around_every_word() {
    assert_labels_hold(|log| log.replace(' ', "\x1b[m\x1b[K \x1b[01;31m\x1b[K").into());
}

#[test]
fn with_rank_and_time_prefixes() {
    for prefix in ["[1,3]<stderr>:", " 12: ", "2026-05-03T08:12:44.1200000Z ", "[rank0]: "] {
        assert_labels_hold(|log| each_line(log, |line| format!("{prefix}{line}\n")));
    }
}

#[test]
fn with_another_ranks_lines_in_between() {
    assert_labels_hold(|log| {
        each_line(log.trim_end(), |line| format!("7: residual 1.5e-3\n{line}\n"))
    });
}

#[test]
fn with_stray_bytes() {
    assert_labels_hold(|log| {
        let lines = log.lines().map(|line| [b"\xff\0\xc3", line.as_bytes(), b"\x80\n"].concat());
        lines.flatten().collect()
    });
}

#[test]
fn every_example_shows_its_own_cause() {
    let found = Cause::all().map(|cause| (cause.id(), ids(cause.example().join("\n"))));
    let wrong: Vec<_> = found.filter(|(id, found)| found.first() != Some(id)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn the_courses_own_errors_are_recognised() {
    for cause in Cause::all() {
        let failure = causes::Failure::new("it broke").because(cause);
        let first = scan(format!("3: error: {failure}")).remove(0);
        assert_eq!((first.cause, first.certainty), (cause, Certainty::Stated));
    }
    assert_eq!(scan("branch no-gpu-visible: the disk full test passed"), []);
}

#[test]
fn the_courses_own_advice_is_no_evidence() {
    for cause in Cause::all() {
        let symptom = cause.example().join(" ");
        let failure = causes::Failure::new("it broke").fix(&symptom).fix(&symptom);
        assert_eq!(scan(format!("error: {failure}")), [], "{symptom}");
    }
}

#[test]
fn one_message_from_4096_ranks_is_one_finding() {
    let line = |rank| format!("{rank}: fill.cu:9: invalid device ordinal\n");
    let found = scan((0..4096).map(line).collect::<String>());
    assert_eq!(found.len(), 1);
    assert_eq!((found[0].line, &*found[0].evidence), (1, line(0).trim()));
}

#[test]
fn a_root_cause_ranks_above_an_earlier_effect() {
    let found = scan("no ROCm-capable device is detected\n/dev/kfd: Permission denied\n");
    let [root, effect] = &found[..] else { panic!("{found:?}") };
    assert_eq!((root.cause, root.line), (Cause::GpuDevicePermission, 2));
    assert_eq!((effect.cause, effect.follows_from), (Cause::NoGpuVisible, Some(root.cause)));
}

#[test]
fn a_line_with_a_more_specific_cause_gets_only_that_one() {
    let log =
        "a: error while loading shared libraries: libamdhip64.so.6: cannot open shared object file";
    assert_eq!(ids(log), ["shared-library-not-found"]);
    assert_eq!(ids(format!("{log}\n  1) rocm/7.0.2")), ["rocm-version-mix"]);
}

#[test]
fn an_ambiguous_message_lists_the_other_causes() {
    let found = scan("process_vm_readv: Bad address");
    let found: Vec<_> = found.iter().map(|f| (f.cause, f.certainty)).collect();
    assert_eq!(found[0], (Cause::CrayGpuSupportOff, Certainty::Likely));
    assert!(found.contains(&(Cause::CrayGtlNotLinked, Certainty::Possible)));
    assert!(found.contains(&(Cause::UcxWithoutGpu, Certainty::Possible)));
}

#[test]
fn a_wrapped_message_is_quoted_whole() {
    let found = scan("start\nerror: CUDA driver is\na stub library\nend\n");
    assert_eq!(found[0].evidence, "error: CUDA driver is a stub library");
}

#[test]
fn near_reaches_twelve_lines() {
    let log = |gap| format!("MPI::MPI_CXX\n{}but the target was not found", "\n".repeat(gap));
    assert_eq!(ids(log(11)), ["mpi-not-found-by-build"]);
    assert_eq!(scan(log(12)), []);
}

#[test]
fn a_message_is_found_wherever_an_endless_line_is_cut() {
    for padding in 65_510..65_540 {
        let dots = ".".repeat(padding);
        let found = scan(format!("{dots}Duplicate GPU detected{dots}"));
        assert_eq!((found[0].cause, found[0].line), (Cause::NcclDuplicateGpu, 1));
        assert!(found[0].evidence.len() < 500);
    }
}

#[test]
fn the_first_error_is_the_one_that_started_the_failure() {
    let lost_peer = "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer";
    for (log, line, layer, is_unexplained) in [
        ("Error: no cells\nSegmentation fault".into(), 1, "program", true),
        ("Segmentation fault\nError: no cells".into(), 1, "operating system", false),
        ("KILLED BY SIGNAL: 9\nKILLED BY SIGNAL: 11".into(), 2, "operating system", false),
        (format!("{lost_peer}\n  File \"a.py\", line 3, in f\nKeyError: 'lr'"), 3, "Python", true),
        (
            "warning: cannot read ~/.rc\nError: src/mpi/halo has 3 cells".to_owned(),
            2,
            "program",
            true,
        ),
    ] {
        let report = report(&log);
        let error = report.first_error.as_ref().unwrap();
        let found = (error.line, error.layer, report.unexplained_error().is_some());
        assert_eq!(found, (line, layer, is_unexplained), "{log}");
    }
}

#[test]
fn a_message_of_both_cuda_and_hip_goes_to_the_one_that_the_log_names() {
    for (start, layer) in [("fill.hip:9: ", "HIP"), ("ROCm 6.4\n", "HIP"), ("CUDA 12.8\n", "CUDA")]
    {
        let error = report(format!("{start}invalid device function")).first_error.unwrap();
        assert_eq!(error.layer, layer, "{start}");
    }
}

#[test]
fn a_heading_is_quoted_with_its_message() {
    let error = report("Fatal error:\n\n  The box is flat\nbye").first_error.unwrap();
    assert_eq!(error.text, "Fatal error: The box is flat");
}

#[test]
fn a_mere_complaint_is_an_error_only_as_the_logs_last_words() {
    let line =
        |after: &str| report(format!("cannot pin threads\n{after}")).first_error.map(|e| e.line);
    assert_eq!(line("\n$ ls\n----\n"), Some(1));
    assert_eq!(line("step 1\nstep 2\n"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_chunk_size_does_not_change_the_result(piece in 1..70_000usize, lines in 0..9_000usize) {
        let log = "step done\n".repeat(lines) + "ld: cannot find -lrccl\n";
        let mut scanner = Scanner::default();
        log.as_bytes().chunks(piece).for_each(|bytes| scanner.feed(bytes));
        let found = scanner.finish();
        prop_assert_eq!(found[0].line, lines as u64 + 1);
        prop_assert_eq!(found, scan(log));
    }

    #[test]
    fn any_mix_of_messages_gives_lines_of_the_log(picks: Vec<(Index, Index)>) {
        let examples: Vec<_> = Cause::all().flat_map(Cause::example).map(|line| line.as_bytes()).collect();
        let mut log = Vec::new();
        for (example, cut) in picks {
            let example = example.get(&examples);
            log.extend([&example[cut.index(example.len()) / 4..], b"\n"].concat());
        }
        let (report, lines) = (report(&log), log.split(|&byte| byte == b'\n').count() as u64);
        prop_assert!(report.findings.iter().all(|found| found.line < lines));
        prop_assert!(report.first_error.iter().all(|error| error.line < lines));
        prop_assert!(report.findings.is_empty() || report.first_error.is_some());
        prop_assert!(!report.next_steps().is_empty());
    }

    #[test]
    fn evidence_is_plain_text_whatever_surrounds_it(before: Vec<u8>, after: Vec<u8>) {
        let found = scan([&before[..], b"\x07 - Duplicate GPU detected ", &after].concat());
        prop_assert!(found[0].evidence.contains("Duplicate GPU detected"));
        prop_assert!(!found[0].evidence.contains(char::is_control));
    }
}
