//! The commands of a `console` block, and the output that it shows for each.
//!
//! A line that starts with `$ ` is a command, and must succeed unless it ends in `# fails`. Each
//! line below it must occur in its output, in any order, with `...` for any text. `just` prints
//! commands too, so the rest of its block is its output, and there each line must be whole.

/// What the lessons show of the machine that they were run on, and what stands for it on any.
const VARIES: &[(&str, &str)] = &[
    ("node1", "..."),
    // In a fix it is quoted, where the course has a space in its path.
    ("/home/you/bootcamp/target/try/lib", ".../target/try/lib..."),
    ("/home/you/bootcamp", "..."),
    (" DIR", " ..."),
    ("target/steps/opencl-openmpi-5637", "..."),
    ("target/steps/", ".../steps/"),
    ("1.95.0 (59807616e 2026-04-14)", "..."),
    ("cc, which is cc (Debian 12.2.0-14+deb12u1) 12.2.0", "..., which is ..."),
    ("x86_64-unknown-linux-gnu", "...-linux-..."),
    ("/lib/x86_64-linux-gnu, /usr/lib/x86_64-linux-gnu, /lib, /usr/lib", "..."),
    ("/usr/lib/x86_64-linux-gnu/libOpenCL.so (a usual place)", ".../libOpenCL.so (...)"),
    ("-lOpenCL (", "...-lOpenCL ("),
    ("Open MPI v4.1.4", "..."),
    ("as there is no NVIDIA or AMD GPU here", "as ..."),
    ("$ cargo build", "$ ...cargo build"),
    ("mpirun.openmpi", "...mpi..."),
    (" --oversubscribe ", " ..."),
    ("pthread-skylake-avx512-AMD EPYC", "..."),
    ("PCI bus id none", "PCI bus id ..."),
    ("POCL_DEVICES='pthread pthread'", "POCL_DEVICES='... ...'"),
    // Debian's ROCm is in /usr, so there the header is found, and complains.
    (" fatal error: hip/hip_runtime.h: No such file or directory", "hip/hip_runtime.h:"),
    // The tests hide this machine's GPUs.
    ("_VISIBLE_DEVICES unset", "_VISIBLE_DEVICES..."),
];

#[derive(Default)]
pub(super) struct Typed {
    pub(super) command: String,
    shown: Vec<String>,
}

pub(super) fn parse(block: &str) -> Vec<Typed> {
    let mut commands: Vec<Typed> = Vec::new();
    for line in block.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let is_output = commands.last().is_some_and(Typed::is_ours);
        if let Some(command) = line.strip_prefix("$ ").filter(|_| !is_output) {
            commands.push(Typed { command: command.into(), ..Typed::default() });
            continue;
        }
        let last = commands.last_mut().expect("a console block starts with a command");
        match last.command.ends_with('\\') {
            true => last.command += &format!("\n{line}"),
            false => last.shown.push(line.into()),
        }
    }
    commands
}

impl Typed {
    fn is_ours(&self) -> bool {
        self.command.split(' ').find(|word| !word.contains('=')) == Some("just")
            && self.practice_flags().is_none()
    }

    /// For `just practice`, its flags. The commands after it are typed in the shell that it opens.
    pub(super) fn practice_flags(&self) -> Option<&str> {
        self.command.strip_prefix("just practice")
    }

    /// What is wrong, if the command did not do as shown.
    pub(super) fn fault(&self, succeeded: bool, output: &str) -> Option<String> {
        let Self { command, shown } = self;
        let must_fail = command.ends_with("# fails");
        assert!(!must_fail || !shown.is_empty(), "`{command}` does not show why it fails");
        let occurs = |line: &&String| {
            let line =
                VARIES.iter().fold(line.to_string(), |line, (here, any)| line.replace(here, any));
            let pattern = if self.is_ours() { line } else { format!("...{line}...") };
            output.lines().any(|printed| matches(&squeeze(&pattern), &squeeze(printed)))
        };
        let absent: Vec<_> = shown.iter().filter(|line| !occurs(line)).collect();
        (succeeded == must_fail || !absent.is_empty())
            .then(|| format!("$ {command}\n{output}succeeded: {succeeded}; lacks {absent:#?}\n\n"))
    }
}

/// A table's columns are as wide as this machine's longest entry, so a run of spaces counts as one.
fn squeeze(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn matches(pattern: &str, printed: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once("...") else { return pattern == printed };
    let (middle, end) = pattern.rsplit_once("...").unwrap_or(("", pattern));
    let between = printed.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between.is_some_and(|between| {
        middle.split("...").try_fold(between, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    })
}
