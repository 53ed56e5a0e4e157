//! Types a lesson's commands into a real shell, and holds their output against the lesson's.
//!
//! A block is run if it opens with three backticks, `console` and a tag that says what it needs.
//! A line that starts with `$ ` is a command, and must succeed unless it ends in `# fails`. Each
//! line below it must occur in its output, with `...` for any text.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

const TAGS: [&str; 4] = ["c++", "two-mpis", "cuda", "hip"];
/// The host name that the lessons show.
const HOST: &str = "node1";

/// The lessons show a login node: no GPU is visible, and no module has chosen an architecture.
const PREAMBLE: &str = "
    export LC_ALL=C CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1
    unset BOOTCAMP_ARCH CRAY_ACCEL_TARGET BOOTCAMP_COURSE BOOTCAMP_CACHE CARGO_TARGET_DIR
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo UCX_TLS=self,sm
";

#[derive(Default)]
struct Typed {
    command: String,
    shown: Vec<String>,
}

/// A copy of the course, and a shell set up for one toolchain.
pub(crate) struct Desk {
    copy: TempDir,
    tags: &'static [&'static str],
    setup: String,
}

fn course() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

impl Desk {
    /// `setup` is shell code that does what loading the toolchain's modules would.
    pub(crate) fn new(tags: &'static [&'static str], setup: String) -> Self {
        let copy = tempfile::tempdir().unwrap();
        let pack =
            "tar -c --exclude=step7-build/build Cargo.* crates scripts step* | tar -xmC \"$0\"";
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", pack]).arg(copy.path()).current_dir(course());
        assert!(shell.status().unwrap().success(), "cannot copy the course");
        Self { copy, tags, setup }
    }

    /// Keeps Cargo's compiled dependencies from one run of the tests to the next.
    pub(crate) fn keeping_target(self, name: &str) -> Self {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&kept).unwrap();
        symlink(kept, self.copy.path().join("target")).unwrap();
        self
    }

    /// Replays the README of the step in `folder`.
    pub(crate) fn lesson(&self, folder: &str) {
        let text = fs::read_to_string(course().join(folder).join("README.md")).unwrap();
        let mut transcript = String::new();
        for block in text.split("```").skip(1).step_by(2) {
            let (opening, body) = block.split_once('\n').unwrap();
            let Some(tag) = opening.strip_prefix("console ") else { continue };
            assert!(TAGS.contains(&tag), "{folder}: no test runs blocks tagged `{tag}`");
            if self.tags.contains(&tag) {
                transcript += body;
            }
        }
        self.replay(&transcript);
    }

    /// Runs all the commands in one shell, so that a `cd` or a variable lasts.
    pub(crate) fn replay(&self, transcript: &str) {
        let commands = parse(transcript);
        assert!(!commands.is_empty(), "there is nothing to run for {:?}", self.tags);
        let logs = tempfile::tempdir().unwrap();
        let mut script = format!("{PREAMBLE}\n{}\nuname -n > \"$0/host\"\n", self.setup);
        for (i, Typed { command, .. }) in commands.iter().enumerate() {
            script += &format!("{{ {command}\n}} &> \"$0/{i}\"; echo $? > \"$0/{i}.status\"\n");
        }
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", &script]).arg(logs.path()).current_dir(&self.copy);
        assert!(shell.output().unwrap().status.success(), "the shell stopped early:\n{script}");

        let log = |name: &str| {
            String::from_utf8_lossy(&fs::read(logs.path().join(name)).unwrap()).into_owned()
        };
        let host = log("host");
        let mut faults = String::new();
        for (i, Typed { command, shown }) in commands.iter().enumerate() {
            let (output, status) = (log(&i.to_string()), log(&format!("{i}.status")));
            let must_fail = command.ends_with("# fails");
            assert!(!must_fail || !shown.is_empty(), "`{command}` does not show why it fails");
            let occurs = |line: &&String| {
                let pattern = line.replace(HOST, host.trim());
                output.lines().any(|printed| matches(&pattern, printed))
            };
            let absent: Vec<_> = shown.iter().filter(|line| !occurs(line)).collect();
            if (status.trim() != "0") != must_fail || !absent.is_empty() {
                faults += &format!("$ {command}\n{output}status {status}lacks {absent:#?}\n\n");
            }
        }
        assert!(faults.is_empty(), "the lesson and the tools disagree:\n\n{faults}");
    }
}

fn parse(transcript: &str) -> Vec<Typed> {
    let mut commands: Vec<Typed> = Vec::new();
    for line in transcript.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(command) = line.strip_prefix("$ ") {
            commands.push(Typed { command: command.into(), ..Typed::default() });
            continue;
        }
        let last = commands.last_mut().expect("a transcript starts with a command");
        match last.command.ends_with('\\') {
            true => last.command += &format!("\n{line}"),
            false => last.shown.push(line.into()),
        }
    }
    commands
}

fn matches(pattern: &str, printed: &str) -> bool {
    let mut parts = pattern.split("...");
    parts.try_fold(printed, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
