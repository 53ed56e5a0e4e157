//! The profile of made-up jobs, whose times are exact.

mod blame;
mod outputs;

use serde_json::{Value, json};

use super::Profile;
use crate::made_up::{MS, MadeUp};
use crate::{Symbols, model::*};

fn profile(job: &Job) -> Profile<'_> {
    Profile::new(job, &Symbols::default()).named("heat")
}

fn json_of(job: &Job) -> Value {
    serde_json::to_value(profile(job)).unwrap()
}

/// A time of the JSON, in whole milliseconds.
fn ms(seconds: &Value) -> u64 {
    (seconds.as_f64().unwrap() * 1000.0).round() as u64
}

fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

/// Ten steps of 10 ms, which take the rank `slow` 100 ms, and which `meet` ends.
fn steps(mut job: MadeUp, slow: Option<u32>, meet: impl Fn(&mut MadeUp)) -> Job {
    for _ in 0..10 {
        job.compute(|rank| if Some(rank) == slow { 100 * MS } else { 10 * MS });
        meet(&mut job);
    }
    job.finalize()
}

#[test]
fn a_ranks_time_is_split_and_start_up_is_kept_apart() {
    let json = json_of(&steps(MadeUp::new(2), Some(1), |job| job.barrier(41)));
    assert_eq!(ms(&json["seconds"]), 1300);
    let parts = ["mpi_seconds", "elsewhere_seconds", "startup_seconds", "device_seconds"];
    assert_eq!(parts.map(|part| ms(&json["ranks"][0][part])), [900, 100, 300, 0]);
    assert_eq!(parts.map(|part| ms(&json["ranks"][1][part])), [0, 1000, 300, 0]);
    let call = &json["calls"][0];
    assert_eq!(
        json!([call["name"], call["file"], call["line"], call["count"], ms(&call["seconds"])]),
        json!(["MPI_Barrier", "heat.py", 41, 20, 900])
    );
}

#[test]
fn kernels_from_one_line_have_their_own_rows_and_overlap_the_host() {
    let mut job = MadeUp::new(1);
    job.launch(0, "_Z5sweepPfi", 300 * MS, 30 * MS);
    job.launch(0, "norm", 330 * MS, 10 * MS);
    job.launch(0, "_Z5sweepPfi", 340 * MS, 30 * MS);
    job.compute(|_| 50 * MS);
    job.call(0, ("cudaDeviceSynchronize", 31), 370 * MS, vec![Action::Other]);
    let json = json_of(&job.finalize());

    let parts = ["device_seconds", "gpu_call_seconds", "elsewhere_seconds"];
    assert_eq!(parts.map(|part| ms(&json["ranks"][0][part])), [70, 20, 50]);
    let row = |call: &Value| json!([call["name"], call["count"], ms(&call["seconds"])]);
    assert_eq!(
        json["calls"].as_array().unwrap()[..4].iter().map(row).collect::<Value>(),
        json!([
            ["sweep(float*, int)", 2, 60],
            ["cudaDeviceSynchronize", 1, 20],
            ["norm", 1, 10],
            ["cudaLaunchKernel", 3, 0]
        ])
    );
}

#[test]
fn starting_the_gpu_is_start_up_too() {
    let mut job = MadeUp::new(1);
    job.call(0, ("cuDevicePrimaryCtxRetain", 2), 500 * MS, vec![Action::Other]);
    job.call(0, ("cudaMalloc", 3), 510 * MS, vec![Action::Other]);
    let json = json_of(&job.finalize());
    assert_eq!(
        ["startup_seconds", "gpu_call_seconds"].map(|it| ms(&json["ranks"][0][it])),
        [500, 10]
    );
    assert_eq!(json["calls"][0]["name"], "cudaMalloc");
}

#[test]
fn threads_that_are_in_calls_together_leave_the_rest_elsewhere() {
    let mut job = MadeUp::new(1);
    let start = job.now(0);
    for _ in 0..2 {
        job.process(0).heartbeat = start;
        job.call(0, ("MPI_File_write", 5), start + 100 * MS, vec![Action::Other]);
    }
    job.compute(|_| 50 * MS);
    let job = job.finalize();
    let rank = &json_of(&job)["ranks"][0];
    assert_eq!([ms(&rank["mpi_seconds"]), ms(&rank["elsewhere_seconds"])], [200, 50]);
    assert_has(&profile(&job).to_string(), "summed over threads");
}

#[test]
fn a_full_log_cuts_the_waits_but_not_the_totals() {
    let mut job = MadeUp::new(2);
    job.log_limit = 5;
    let job = steps(job, Some(1), |job| job.barrier(41));
    let json = json_of(&job);
    assert_eq!([ms(&json["ranks"][0]["mpi_seconds"]), ms(&json["waiting_seconds"])], [900, 270]);
    let text = profile(&job).to_string();
    assert_has(&text, "The log of ranks 0 and 1 filled up");
    assert_has(&text, "The others wait for rank 1 in the first 610 ms: 270 ms.");
}
