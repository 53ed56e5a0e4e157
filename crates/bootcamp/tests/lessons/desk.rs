//! Types a lesson's commands into a real shell, and holds their output against the lesson's.

#![allow(dead_code, reason = "each suite uses its own part")]

#[path = "transcript.rs"]
mod transcript;

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use book::{Contents, Page};
use tempfile::TempDir;

use crate::support::*;

/// How a block opens says what it needs, and so which suite runs it.
const KINDS: &[&str] = &[
    "console",
    "console open-mpi",
    "console cmake",
    "console c++",
    "console two-mpis",
    "console cuda",
    "console hip",
    "console simulator",
    "console practice-amd",
    "console practice-nvidia",
];

/// The lessons show a machine with no GPU and no scheduler, where no module has chosen an architecture.
const PREAMBLE: &str = r#"
    export LC_ALL=C CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1
    unset CRAY_ACCEL_TARGET
    just() {
        # Whatever follows `--` is for the program, so the flags below must go before it.
        local own=() for_program
        while (($#)) && [[ $1 != -- ]]; do own+=("$1") && shift; done
        for_program=("$@")
        set -- "${own[@]}"
        [[ $1 != run || $* == *--site* ]] || set -- "$@" --launcher local
        [[ $1 == linkage || $* == *--site* ]] || set -- "$@" --site none
        BOOTCAMP_COMMAND=just "$BOOTCAMP" "$@" "${for_program[@]}"
    }
"#;

/// The copy has no justfile. Here `just` is a program and no function, as a job starts it too.
const PRACTICE_PREAMBLE: &str = r#"
    export LC_ALL=C PATH=$0:$PATH
    echo 'BOOTCAMP_COMMAND=just exec "$BOOTCAMP" "$@"' > "$0/just"
    chmod +x "$0/just"
"#;

/// A bare `mpirun` must work as root too, and the lessons' paths must hold.
const BY_HAND: &str = "
    unset BOOTCAMP_CACHE CARGO_TARGET_DIR
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo UCX_TLS=self,sm
";

/// A shell set up for one toolchain.
pub(crate) struct Desk {
    copy: Option<TempDir>,
    kinds: &'static [&'static str],
    setup: String,
}

/// The lessons that have a block of one of these kinds.
pub(crate) fn lessons(kinds: &[&str]) -> Vec<Page> {
    let mut lessons = Contents::read(&root()).unwrap().lessons;
    for lesson in &lessons {
        for kind in lesson.blocks.iter().map(|block| block.info.as_str()) {
            let is_run = KINDS.contains(&kind) || !kind.starts_with("console");
            assert!(is_run, "{}: no test runs a `{kind}` block", lesson.path.display());
        }
    }
    lessons.retain(|lesson| lesson.blocks.iter().any(|block| kinds.contains(&&*block.info)));
    assert!(!lessons.is_empty(), "no lesson has a block of {kinds:?}");
    lessons
}

/// Bash on the login node. The simulator and the steps are the course's own, which other tests have built.
fn practice_shell(flags: &str) -> Command {
    let mut shell = command(BOOTCAMP);
    shell.arg("practice").args(flags.split_whitespace()).args(["--", "bash"]);
    shell.env("BOOTCAMP_COURSE", root());
    shell
}

impl Desk {
    /// In the course itself, where the other tests have built the steps. Take a [`turn`] first.
    pub(crate) fn in_place(kinds: &'static [&'static str]) -> Self {
        Self { copy: None, kinds, setup: String::new() }
    }

    /// The same, with no GPU hidden, as the lessons' GPUs are simulated ones.
    pub(crate) fn with_simulated_gpus(kinds: &'static [&'static str]) -> Self {
        Self {
            setup: "unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES".into(),
            ..Self::in_place(kinds)
        }
    }

    /// In a copy of the course. `setup` is shell code that does what loading modules would.
    pub(crate) fn in_a_copy(kinds: &'static [&'static str], setup: &str) -> Self {
        let copy = tempfile::tempdir().unwrap();
        let pack =
            "tar -c --exclude=step7-build/build Cargo.* crates scripts step* | tar -xmC \"$0\"";
        command("bash").args(["-o", "pipefail", "-c", pack]).arg(copy.path()).ends(0);
        Self { copy: Some(copy), kinds, setup: format!("{BY_HAND}\n{setup}") }
    }

    /// In a copy of the course, for lessons that start with `just practice`.
    pub(crate) fn on_practice_cluster(kinds: &'static [&'static str]) -> Self {
        Self { setup: "unset CARGO_TARGET_DIR".into(), ..Self::in_a_copy(kinds, "") }
    }

    /// Keeps Cargo's compiled dependencies from one run of the tests to the next.
    pub(crate) fn keeping_target(self, name: &str) -> Self {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&kept).unwrap();
        symlink(kept, self.copy.as_ref().unwrap().path().join("target")).unwrap();
        self
    }

    /// Replays those of the lesson's blocks that this desk is set up for.
    pub(crate) fn follow(&self, lesson: &Page) {
        let blocks = lesson.blocks.iter().filter(|block| self.kinds.contains(&&*block.info));
        self.replay(&blocks.map(|block| block.code.as_str()).collect::<Vec<_>>());
    }

    /// Runs all the commands in one shell, so that a `cd` or a variable lasts.
    pub(crate) fn replay(&self, blocks: &[&str]) {
        let mut commands: Vec<_> =
            blocks.iter().flat_map(|block| transcript::parse(block)).collect();
        assert!(!commands.is_empty(), "there is nothing to run for {:?}", self.kinds);
        let logs = tempfile::tempdir().unwrap();
        let (mut shell, preamble) = match commands[0].practice_flags() {
            Some(flags) => (practice_shell(flags), PRACTICE_PREAMBLE),
            None => (command("bash"), PREAMBLE),
        };
        commands.retain(|typed| typed.practice_flags().is_none());
        let mut script = format!("{preamble}\n{}\n", self.setup);
        for (i, typed) in commands.iter().enumerate() {
            let line = &typed.command;
            script += &format!("{{ {line}\n}} &> \"$0/{i}\"; echo $? > \"$0/{i}.status\"\n");
        }
        shell.args(["-o", "pipefail", "-c", &script]).arg(logs.path()).env("BOOTCAMP", BOOTCAMP);
        if let Some(copy) = &self.copy {
            shell.current_dir(copy);
        }
        shell.ends(0);

        let log = |name: String| {
            String::from_utf8_lossy(&fs::read(logs.path().join(name)).unwrap()).into_owned()
        };
        let faults = commands.iter().enumerate().filter_map(|(i, typed)| {
            typed.fault(log(format!("{i}.status")).trim() == "0", &log(i.to_string()))
        });
        let faults: String = faults.collect();
        assert!(faults.is_empty(), "the lesson and the tools disagree:\n\n{faults}");
    }
}
