//! The profile of real jobs. What depends on exact times is tested on made-up ones, in `src/profile`.

mod support;

use serde_json::{Value, json};
use support::{Launch, Mpi, Run, line_of};
use trace::{Ending, Profile, Symbols, preload};

fn run(case: &str, ranks: u32) -> Run {
    Launch::new(Mpi::Default, "profile.c").ranks(ranks).arg(case).run()
}

fn profile(run: &Run) -> Profile<'_> {
    Profile::new(&run.job, &Symbols::default()).ended(run.ending)
}

/// The line, the count and the bytes of the one row with this name.
fn row(profile: &Value, name: &str) -> Value {
    let calls = profile["calls"].as_array().unwrap();
    let rows: Vec<&Value> = calls.iter().filter(|call| call["name"] == name).collect();
    assert_eq!(rows.len(), 1, "{name} in {profile:#}");
    json!([rows[0]["line"], rows[0]["count"], rows[0]["bytes"]])
}

fn page_data(profile: &Profile) -> Value {
    let mut page = Vec::new();
    profile.write_page(&mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn calls_and_the_matrix_have_the_programs_lines_and_bytes() {
    let run = run("ring", 3);
    let profile = profile(&run);
    let json = serde_json::to_value(&profile).unwrap();
    assert_eq!(row(&json, "MPI_Send"), json!([line_of("profile.c", "send"), 15, 24_000]));
    assert_eq!(row(&json, "MPI_Irecv"), json!([line_of("profile.c", "receive"), 15, 24_000]));
    assert_eq!(row(&json, "MPI_Allreduce"), json!([line_of("profile.c", "sum"), 15, 360]));
    assert!(json["calls"][0]["file"].as_str().unwrap().ends_with("programs/profile.c"));
    assert_eq!(json["notes"], json!([]));
    assert_eq!(
        page_data(&profile)["matrix"]["cells"],
        json!([[0, 1, 4000, 5], [1, 2, 8000, 5], [2, 0, 12_000, 5]])
    );

    for rank in json["ranks"].as_array().unwrap() {
        let seconds = |key: &str| rank[key].as_f64().unwrap();
        let parts = ["startup_seconds", "mpi_seconds", "elsewhere_seconds"].map(seconds);
        assert!(parts.iter().all(|&part| part > 0.0), "{rank}");
        assert!((parts.iter().sum::<f64>() - seconds("seconds")).abs() < 1e-6, "{rank}");
    }
}

#[test]
fn the_slow_rank_is_named_and_not_the_neighbours_that_wait_for_it() {
    let run = run("chain", 4);
    let text = profile(&run).to_string();
    let json = serde_json::to_value(profile(&run)).unwrap();
    assert_eq!(json["waited_for"][0]["rank"], 1, "{text}");
    let line = line_of("profile.c", "wait");
    assert!(text.contains(&format!("in MPI_Recv (profile.c:{line}): ")), "{text}");
}

#[test]
fn a_deadlocked_job_has_the_calls_that_never_returned() {
    let run = run("deadlock", 2);
    assert_eq!(run.ending, Ending::Deadlocked, "{run}");
    let json = serde_json::to_value(profile(&run)).unwrap();
    assert_eq!(row(&json, "MPI_Recv"), json!([line_of("profile.c", "stuck"), 2, 0]));
    assert!(json["calls"][0]["seconds"].as_f64() > Some(0.0), "{json:#}");
    assert!(json["notes"][0].as_str().unwrap().starts_with("The job deadlocked"));
}

#[test]
fn an_opencl_program_has_its_kernels_and_copies() {
    let program = support::compile(Mpi::None, "profile_opencl.c", &["-lOpenCL"]);
    let run = Launch::of_program(Mpi::None, program).env(preload::TIME_DEVICE, "1").run();
    assert!(run.status.success(), "{run}");
    let profile = profile(&run);
    let json = serde_json::to_value(&profile).unwrap();
    let line = |marker| line_of("profile_opencl.c", marker);
    assert_eq!(row(&json, "fill"), json!([line("launch"), 3, 0]));
    assert_eq!(row(&json, "clEnqueueReadBuffer"), json!([line("copy"), 3, 3 << 20]));
    assert!(json["ranks"][0]["device_seconds"].as_f64() > Some(0.0), "{json:#}");

    let data = page_data(&profile);
    let lanes = data["timeline"]["ranks"][0]["lanes"].as_array().unwrap();
    let bars_of = |activity: &str| -> usize {
        let lanes = lanes.iter().filter(|lane| lane["activity"] == activity);
        lanes.map(|lane| lane["bars"].as_array().unwrap().len()).sum()
    };
    assert_eq!(["mpi", "kernel", "copy"].map(bars_of), [0, 3, 3]);
}
