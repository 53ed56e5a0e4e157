//! The summary, the page and the trace: their limits, and what they make of strange records.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::Ending;

fn page(profile: &Profile) -> String {
    let mut page = Vec::new();
    profile.write_page(&mut page).unwrap();
    String::from_utf8(page).unwrap()
}

/// The page's data, up to where a browser would take its element to end.
fn data_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
}

fn trace(profile: &Profile, max_calls: usize) -> String {
    let mut trace = Vec::new();
    profile.write_trace_of_first(max_calls, &mut trace).unwrap();
    String::from_utf8(trace).unwrap()
}

fn events(trace: &str, phase: &str) -> Vec<Value> {
    let trace: Value = serde_json::from_str(trace).unwrap();
    trace["traceEvents"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["ph"] == phase)
        .cloned()
        .collect()
}

#[test]
fn a_job_of_4096_ranks_has_a_short_summary_and_a_small_page() {
    let mut job = MadeUp::new(4096);
    job.compute(|rank| if rank == 1234 { 500 * MS } else { 10 * MS });
    job.exchange();
    job.barrier(41);
    let job = job.finalize();
    let profile = profile(&job);
    let text = profile.to_string();
    assert!(text.lines().count() < 30, "{text}");
    assert_has(&text, "The others wait for rank 1234:");

    let page = page(&profile);
    assert!(page.len() < 2 << 20, "{} bytes", page.len());
    let data = data_in(&page);
    let shown = data["timeline"]["ranks"].as_array().unwrap();
    assert!(shown.len() <= 64 && shown.iter().any(|it| it["rank"] == 1234));
    // The 32 ranks of a cell have 31 borders between them, and a message crosses each both ways.
    assert_eq!(data["matrix"]["ranks_per_cell"], 32);
    assert_eq!(data["matrix"]["cells"][0], json!([0, 0, 62 * 1024, 62]));
}

#[test]
fn calls_too_many_to_draw_are_merged_and_none_is_lost() {
    let mut job = MadeUp::new(64);
    for _ in 0..10_000 {
        job.call(0, ("MPI_Put", 5), 0, vec![Action::Other]);
    }
    let data = data_in(&page(&profile(&job.job)));
    let bars = data["timeline"]["ranks"][0]["lanes"][0]["bars"].as_array().unwrap();
    assert!(bars.len() <= 120_000 / 64, "{}", bars.len());
    assert_eq!(bars.iter().map(|bar| bar[3].as_u64().unwrap()).sum::<u64>(), 10_001);
    assert_has(&data["timeline"]["notes"].to_string(), "Short calls are merged");
}

#[test]
fn the_trace_has_a_slice_for_each_call_and_an_arrow_for_each_message_up_to_its_limit() {
    let job = steps(MadeUp::new(2), Some(1), MadeUp::exchange);
    let whole = trace(&profile(&job), 44);
    // The head of each arrow has a slice too.
    assert_eq!(["X", "s", "f"].map(|phase| events(&whole, phase).len()), [44 + 20, 20, 20]);
    assert!(!whole.contains("only the first"));

    let cut = trace(&profile(&job), 10);
    assert_eq!(["X", "s", "f"].map(|phase| events(&cut, phase).len()), [10 + 4, 4, 4]);
    assert_has(&cut, "The trace holds only the first 10 calls, which is 510 ms.");
}

#[test]
fn every_output_says_that_the_gpus_were_simulated_and_how_the_job_ended() {
    let mut job = steps(MadeUp::new(1), None, |job| job.launch(0, "fill", 0, MS));
    job.processes[0].is_simulated = true;
    let profile = profile(&job).ended(Ending::Deadlocked);
    let json = serde_json::to_string(&profile).unwrap();
    for output in [profile.to_string(), json, page(&profile), trace(&profile, 100)] {
        assert_has(&output, "The GPUs were simulated");
        assert_has(&output, "The job deadlocked");
    }
}

#[test]
fn names_from_the_program_stay_text() {
    let name = "</script><!--\"'\\\u{2028}\n\x1b[2J\0";
    let mut job = MadeUp::new(1);
    job.launch(0, name, 0, MS);
    let process = job.process(0);
    process.host = name.into();
    process.stacks[1] = vec![Frame::Python { file: name.into(), line: 1, function: name.into() }];
    let profile = profile(&job.job).named(name);

    assert!(!profile.to_string().contains(['\x1b', '\0']));
    let data = data_in(&page(&profile));
    assert_eq!(
        [&data["calls"][2]["name"], &data["calls"][2]["file"], &data["ranks"][0]["host"]],
        [name; 3]
    );
    assert!(events(&trace(&profile, 100), "X").iter().any(|slice| slice["name"] == name));
}

#[test]
fn only_our_own_files_are_taken_for_earlier_output() {
    let job = Job::default();
    assert!(Profile::is_earlier_output(page(&profile(&job)).as_bytes()));
    assert!(Profile::is_earlier_output(trace(&profile(&job), 1).as_bytes()));
    assert!(!Profile::is_earlier_output(b"<!doctype html>\n<p>On bootcamp profile"));
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_record_still_gives_well_formed_outputs(
        damage in prop::collection::vec(
            (0..3u32, 0..12u8, 0..60usize, prop_oneof![Just(0), Just(u64::MAX), 0..2000 * MS, any::<u64>()]),
            1..40,
        ),
    ) {
        let mut job = steps(MadeUp::new(3), Some(1), |job| {
            job.launch(0, "fill", job.now(0), MS);
            job.exchange();
            job.barrier(41);
        });
        for (rank, field, index, value) in damage {
            let process = &mut job.processes[rank as usize];
            let (event, total) = (index % process.log.len(), index % process.totals.len());
            match field {
                0 | 1 => process.log[event].call.start = value,
                2 => process.log[event].call.end = Some(value).filter(|&end| end > 0),
                3 => process.log[event].call.number = value,
                4 => process.log[event].call.function = FunctionId(value as u32),
                5 => process.started = value,
                6 => process.heartbeat = value,
                7 => process.totals[total] = Total { count: value, nanoseconds: value, bytes: value, ..process.totals[total] },
                8 => process.traffic.push(Traffic { destination: value as u32, messages: value, bytes: value }),
                9 => process.dropped.calls = value,
                10 => process.rank = Some(value as u32),
                _ => process.device_spans.insert(0, DeviceSpan { call: index as u64, start: value, end: !value }),
            }
        }
        job.processes.sort_by_key(|process| process.rank);
        let profile = profile(&job);
        prop_assert!(!profile.to_string().contains("NaN"));
        prop_assert!(data_in(&page(&profile))["ranks"].is_array());
        prop_assert!(events(&trace(&profile, 100), "X").iter().all(|slice| slice["dur"].as_f64() >= Some(0.0)));
    }
}
