//! The practice cluster, as an ordinary user. Each test starts few clusters, and asks much of each.

mod support;

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use support::*;
use tempfile::tempdir;

/// Root becomes `nobody` with no privilege, and keeps access to its own files.
const AS_ORDINARY_USER: [&str; 2] = ["--map-user=65534", "--map-group=65534"];

/// `say LABEL COMMAND...` prints a command's output on one line, sorted, as tasks print in any order.
const SAY: &str = r#"say() { echo "$1: $("${@:2}" | sort | paste -sd ' ')"; }"#;

fn practice(vendor: &str) -> Command {
    let mut unshare = command("unshare");
    unshare.args(AS_ORDINARY_USER).args([BOOTCAMP, "practice", "--vendor", vendor]);
    unshare.env("BOOTCAMP_COURSE", root());
    unshare
}

/// Runs shell commands on the login node, in an empty folder. `$0` is the command, `$1` the course.
#[track_caller]
fn on_login_node(vendor: &str, commands: &str, status: i32) -> Ran {
    let folder = tempdir().unwrap();
    // None of these settings, which are for a real cluster, may reach the practice cluster.
    let config = folder.path().join("config.toml");
    fs::write(&config, "site = 'frontier'\npartition = 'elsewhere'\narch = 'gfx90a'\n").unwrap();
    let mut login = practice(vendor);
    login.env("BOOTCAMP_CONFIG", config).env("MPICC", "/nonexistent").env("SLURM_JOB_ID", "9");
    login.env("ROCR_VISIBLE_DEVICES", "3").env("CUDA_VISIBLE_DEVICES", "3");
    login.args(["--", "bash", "-ec", &format!("{SAY}\n{commands}"), BOOTCAMP]).arg(root());
    login.current_dir(&folder).ends(status).says("a simulation")
}

#[test]
#[ignore = "needs clang, Slurm and Lmod: just test-simulator"]
fn slurm_hands_out_the_gpus_and_our_verbs_know_the_site() {
    let commands = r#"say who sh -c 'id -u; hostname'
        say nodes sinfo --noheader --format='%N %t %G'
        echo 'echo $(hostname)/$BOOTCAMP_SIMULATED_GPUS/$ROCR_VISIBLE_DEVICES/$CUDA_VISIBLE_DEVICES' > gpus
        say login sh gpus
        say none srun -N 2 sh gpus
        say each srun -n 2 --gpus-per-task=1 sh gpus
        say allocation salloc -N 2 --gpus-per-node=2 sh -c 'sh gpus; srun sh gpus'

        printf '#!/bin/bash\nmodule load rocm/7.0.2; sh gpus; basename $ROCM_PATH' > job.sh
        sbatch --export=NONE --gpus=3 --output=job.out job.sh
        while squeue --noheader | grep -q .; do sleep 0.1; done
        say batch cat job.out
        job=$(sbatch --parsable --hold job.sh)
        say held squeue --noheader --format=%T
        scancel $job
        say cancelled squeue --noheader --states=all --jobs=$job --format=%T

        "$0" run step5 -N 2 --dry-run
        cargo new --quiet project; echo 'no-such-crate = "1"' >> project/Cargo.toml
        "$0" build ./project || true
        "$0" practice || true
        exit 42"#;
    on_login_node("amd", commands, 42)
        .prints("who: 65534 login\n")
        .prints("nodes: node[1-2] idle gpu:4\n")
        .prints("login: login/0//\n")
        .prints("none: node1/0// node2/0//\n")
        .prints("each: node1/4/0/ node1/4/1/\n")
        .prints("allocation: login/0// node1/4/0,1/ node2/4/0,1/\n")
        .prints("batch: node1/4/0,1,2/ rocm-7.0.2\n")
        .prints("held: PENDING\n")
        .prints("cancelled: CANCELLED\n")
        .says("BOOTCAMP_ARCH=gfx942 cargo build")
        .says("srun --nodes=2 --ntasks=8 --ntasks-per-node=4 --gpus-per-node=4")
        .never("elsewhere")
        .says("(crate-not-downloaded)")
        .says("on the practice cluster already");
}

#[test]
#[ignore = "needs clang, Slurm and Lmod: just test-simulator"]
fn each_compiler_adds_what_step_0_says_and_mpi_needs_gtl_and_its_switch() {
    let commands = r#"echo 'int MPI_Init(int*, char***); int main() { return MPI_Init(0, 0); }' > mpi.c
        echo 'extern "C" { int MPI_Init(int*, char***); } int main() { return MPI_Init(0, 0); }' > mpi.cpp
        echo 'extern "C" { int hipGetLastError(); } int main() { return hipGetLastError(); }' > hip.cpp
        needed() { "$@" -o program 2> /dev/null && readelf -d program | grep NEEDED | grep -oE 'amdhip64|mpi_cray|gtl' || echo fails; }
        # links 'MODULE...' COMPILER ARG... says which of the three libraries the program needs.
        links() (module load $1; say "$*" needed "${@:2}")
        links cce CC mpi.cpp
        links 'cce cray-mpich' CC mpi.cpp
        links 'cce cray-mpich rocm' CC hip.cpp
        links 'cce cray-mpich craype-accel-amd-gfx942' cc mpi.c
        links cray-mpich mpic++ mpi.cpp
        links 'rocmcc cray-mpich' mpic++ mpi.cpp
        links rocm amdclang++ hip.cpp
        links 'rocm cray-mpich' hipcc mpi.cpp

        module load cce rocmcc
        for compiler in CC mpic++ amdclang++ hipcc mpiamdclang++; do $compiler --version | grep -q simulation; done
        echo "$(module --redirect whatis $(module --terse --redirect avail | grep -v '[:/]$') | grep -c simulation) modules say so"

        sum="--offload-arch=gfx942 $1/step3-mpi-gpu/cpp/sum.hip"
        say CC needed CC $sum
        say mpiamdclang++ needed mpiamdclang++ $sum
        $CRAY_MPICH_DIR/bin/mpic++ $sum -o no-gtl
        launch() { srun -N 2 --ntasks-per-node=2 --gpus-per-task=1 --kill-on-bad-exit "$@" --gpu-aware; }
        launch ./program > /dev/null || echo 'fails with the switch off'
        export MPICH_GPU_SUPPORT_ENABLED=1
        launch ./no-gtl || true
        ./program || true
        launch ./program"#;
    on_login_node("amd", commands, 0)
        .prints("cce CC mpi.cpp: fails\n")
        .prints("cce cray-mpich CC mpi.cpp: mpi_cray\n")
        .prints("cce cray-mpich rocm CC hip.cpp: fails\n")
        .prints("craype-accel-amd-gfx942 cc mpi.c: gtl mpi_cray\n")
        .prints("\ncray-mpich mpic++ mpi.cpp: mpi_cray\n")
        .prints("rocmcc cray-mpich mpic++ mpi.cpp: gtl mpi_cray\n")
        .prints("rocm amdclang++ hip.cpp: amdhip64\n")
        .prints("rocm cray-mpich hipcc mpi.cpp: fails\n")
        .prints("\n7 modules say so\n")
        .prints("\nCC: amdhip64 gtl mpi_cray\n")
        .prints("mpiamdclang++: amdhip64 gtl mpi_cray\n")
        .prints("fails with the switch off")
        .says("GTL library is not linked")
        .says("no ROCm-capable device")
        .prints("Rank 3: verified 1000 values, each 4 (gpu-aware)");
}

#[test]
#[ignore = "needs clang, Slurm, Lmod and micromamba: just test-simulator"]
fn one_open_mpi_reads_device_memory_and_the_other_crashes() {
    let commands = r#""$0" run step5 --dry-run
        build() { nvcc -arch=sm_90 -ccbin mpicxx "$1/step3-mpi-gpu/cpp/sum.cu" -o sum; }
        module load cuda nccl openmpi
        build "$1"
        srun -N 2 --ntasks-per-node=2 --gpus-per-task=1 ./sum --gpu-aware
        salloc -N 2 -n 3 --gpus-per-node=2 mpirun ./sum --gpu-aware
        module load openmpi/no-cuda
        build "$1"
        srun -N 2 --gpus-per-task=1 ./sum --staged
        "$0" run ./sum -n 2 --gpu-aware -- --gpu-aware"#;
    on_login_node("nvidia", commands, 1)
        .says("BOOTCAMP_ARCH=sm_90")
        .prints("Rank 3: verified 1000 values, each 4 (gpu-aware)")
        .prints("Rank 2: verified 1000 values, each 3 (gpu-aware)")
        .prints("Rank 1: verified 1000 values, each 2 (staged)")
        .says("Invalid permissions")
        .says("(mpi-not-gpu-aware)");
}

/// A cluster with a job on both nodes, which waits for its standard input to close.
struct Running {
    login: Child,
    /// Every process of the cluster inherits this environment variable.
    marker: String,
    file: String,
}

impl Running {
    fn start(name: &str) -> Self {
        let commands = r#"mkfifo $TMPDIR/started
            srun -N 2 sh -c '[ $SLURM_PROCID = 0 ] || echo > $TMPDIR/started; exec sleep 1000' &
            read < $TMPDIR/started; mktemp -p /dev/shm; cat"#;
        let marker = format!("{name}-cluster-of-{}.", std::process::id());
        let mut login = practice("amd");
        login.args(["--", "bash", "-c", commands]).env("MARKER", &marker);
        login.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut login = login.spawn().unwrap();
        let mut lines = BufReader::new(login.stdout.take().unwrap()).lines();
        Self { file: lines.next().expect("the cluster starts").unwrap(), login, marker }
    }

    fn processes(&self) -> usize {
        let is_ours = |process: &fs::DirEntry| {
            let environment = fs::read(process.path().join("environ")).unwrap_or_default();
            String::from_utf8_lossy(&environment).contains(&self.marker)
        };
        fs::read_dir("/proc").unwrap().flatten().filter(is_ours).count()
    }
}

#[test]
#[ignore = "needs clang, Slurm and Lmod: just test-simulator"]
fn two_run_at_once_and_neither_leaves_a_process_or_a_file() {
    let (mut left, mut killed) = (Running::start("left"), Running::start("killed"));
    assert!(left.processes() > 6 && killed.processes() > 6);

    drop(left.login.stdin.take());
    assert!(left.login.wait().unwrap().success());
    assert_eq!(left.processes(), 0);

    // Waiting would close its standard input, and so end it in the ordinary way.
    let _stdin = killed.login.stdin.take();
    killed.login.kill().unwrap();
    killed.login.wait().unwrap();
    let has_ended = |_| {
        sleep(Duration::from_millis(100));
        killed.processes() == 0
    };
    assert!((0..1200).any(has_ended));
    assert!(!fs::exists(left.file).unwrap() && !fs::exists(killed.file).unwrap());
}

#[test]
#[ignore = "needs clang, Slurm and Lmod: just test-simulator"]
fn the_shell_has_job_control_and_gives_the_terminal_back() {
    let folder = tempdir().unwrap();
    // Only the terminal's foreground process group may change its settings.
    let session = r#"unshare $USER_FLAGS "$BOOTCAMP" practice; echo "status $?"; stty sane && echo "has the terminal""#;
    let mut script = command("script");
    script.args(["--quiet", "--command", session, "/dev/null"]);
    script.env("SHELL", "/bin/bash").env("HISTFILE", folder.path().join("history"));
    script.env("USER_FLAGS", AS_ORDINARY_USER.join(" ")).env("BOOTCAMP", BOOTCAMP);
    let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = script.stdin.take().unwrap();
    writeln!(keyboard, "sh -c 'kill -TSTP $$; echo resumed in $(hostname)'\nfg; exit 7").unwrap();

    let screen = String::from_utf8_lossy(&script.wait_with_output().unwrap().stdout).into_owned();
    let expected = ["Try: sinfo", "(simulation) ", "Stopped", "resumed in login", "status 7"];
    for text in expected.into_iter().chain(["has the terminal"]) {
        assert!(screen.contains(text), "no {text:?} in:\n{screen}");
    }
}

#[test]
#[ignore = "needs bubblewrap: just test-simulator"]
fn where_user_namespaces_are_forbidden_it_points_to_the_simulator() {
    let mut sandbox = command("bwrap");
    sandbox.args("--dev-bind / / --unshare-user --uid 65534 --disable-userns".split(' '));
    sandbox.args([BOOTCAMP, "practice"]);
    sandbox.ends(3).says("forbids the user namespaces").says("--simulate-gpus");
}

#[test]
#[ignore = "needs clang, Slurm, Lmod and micromamba: just test-simulator"]
fn debug_follows_gpu_aware_ranks_on_two_nodes_of_either_vendor() {
    let commands = r#""$0" debug "$1/step3-mpi-gpu/cpp/sum.$extension" -N 2 -n 2 --gpu-aware -- --gpu-aware
        "$0" debug "$1/crates/bootcamp/tests/debug/heat.c" -N 2 -n 2 -- deadlock"#;
    for (vendor, extension) in [("amd", "hip"), ("nvidia", "cu")] {
        let commands = format!("extension={extension}; export BOOTCAMP_CACHE=$PWD\n{commands}");
        on_login_node(vendor, &commands, 1)
            .says("GPU calls on 2 ranks")
            .prints("MPI_Recv (heat.c:")
            .prints("(mpi-deadlock)");
    }
}
