//! A job that could still go on: at its time limit, at Ctrl-C and at SIGTERM.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
};

use crate::{solver::*, support::*};

/// Starts `command`, calls `act` once it has printed `text`, and returns its status and later output.
fn once_it_prints(command: &mut Command, text: &str, act: impl FnOnce(&mut Child)) -> Ran {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    assert!(output.by_ref().lines().any(|line| line.unwrap().contains(text)), "no {text:?}");
    act(&mut child);
    let mut stdout = String::new();
    output.read_to_string(&mut stdout).unwrap();
    Ran { status: child.wait().unwrap().code(), stdout, stderr: String::new() }
}

/// `script` gives the command a terminal, and types what it reads from its own input.
fn typing(keys: &str, after: &str, bug: &str) -> Ran {
    let folder = folder_with_solver();
    let line = format!(r#"exec "$BOOTCAMP" debug heat.c -n 2 --launcher local -- {bug}"#);
    let mut terminal =
        shell(&folder, &format!("exec env --default-signal script -qec '{line}' /dev/null"));
    once_it_prints(terminal.env("BOOTCAMP", BOOTCAMP), after, |script| {
        script.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    })
}

#[test]
fn ctrl_c_on_a_terminal_shows_where_a_computing_rank_is() {
    let ran = typing("\x03", "converging", "slow").prints(&place_of("slow")).prints("interrupted");
    assert_eq!(ran.never("mpi-deadlock").status, Some(1));
}

#[test]
fn the_program_reads_what_is_typed() {
    typing("40\n", "How hot?", "input").prints("total heat 40.0").prints("No fault found");
}

#[test]
fn sigterm_gives_the_report_too() {
    let folder = folder_with_solver();
    let ran = once_it_prints(&mut debug(&folder, "heat.c -n 2 -- slow"), "converging", |debug| {
        command("bash").args(["-c", &format!("kill {}", debug.id())]).ends(0);
    });
    assert_eq!(ran.prints("When the job was ended:").prints(&place_of("slow")).status, Some(1));
}

#[test]
fn a_time_limit_is_no_deadlock() {
    let folder = folder_with_solver();
    let ran = debug(&folder, "heat.c -n 2 --timeout 2 --json -- slow").ends(1);
    assert!(findings(&ran.says("time limit of 2 s").never("deadlock")).is_empty());
}
