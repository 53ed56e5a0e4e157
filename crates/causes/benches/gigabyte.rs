//! Times the matcher on a gigabyte of each kind of log: `cargo bench -p causes`.

use std::{fs, time::Instant};

use causes::{Cause, matcher::Scanner};

const GIGABYTE: usize = 1 << 30;

const LOGS: &[(&str, &str)] = &[
    ("a solver's progress", "[12] step 48210  t=1.5e-03  residual 2.71828e-09  (41.7 ms)\n"),
    ("coloured, with CRLF", "\x1b[32m[ 41%] \x1b[1mBuilding CXX object src/grid.cpp.o\x1b[0m\r\n"),
    ("one error, from every rank", "4095: fill.cu:61: CUDA error: invalid device ordinal\n"),
    (
        "a harmless look-alike",
        "n1:7:7 [0] NCCL INFO NET/Plugin: libnccl-net.so: cannot open shared object file\n",
    ),
    ("every test log, over and over", include_str!("../tests/logs/reports.txt")),
    ("no newline", "0.125, 0.25, 0.5, converged; "),
    ("only newlines", "\n"),
];

fn main() {
    timed("start-up", || drop(Scanner::default().finish()));

    for (name, text) in LOGS {
        let megabyte = text.repeat((1 << 20) / text.len());
        timed(name, || {
            let mut scanner = Scanner::default();
            for _ in 0..GIGABYTE.div_ceil(megabyte.len()) {
                scanner.feed(megabyte.as_bytes());
            }
            scanner.feed(b"\nmpirun has detected an attempt to run as root.\n");
            assert!(scanner.finish().iter().any(|found| found.cause == Cause::MpirunAsRoot));
        });
    }

    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("{:32}{}", "peak memory", peak.trim());
    }
}

/// Prints the wall time and the CPU time. Other programs on the machine affect the latter less.
fn timed(name: &str, work: impl FnOnce()) {
    let on_cpu = || {
        let counters = fs::read_to_string("/proc/self/schedstat").ok()?;
        Some(counters.split(' ').next()?.parse::<f64>().ok()? / 1e9)
    };
    let (started, before) = (Instant::now(), on_cpu());
    work();
    let cpu = on_cpu().zip(before).map_or(f64::NAN, |(after, before)| after - before);
    println!("{name:32}{:6.2} s{cpu:8.2} s of CPU", started.elapsed().as_secs_f64());
}
