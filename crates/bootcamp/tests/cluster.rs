//! A real Slurm, real Lmod modules, both MPIs, and two hosts made of network namespaces.

#[path = "bench/on_cluster.rs"]
mod bench;
#[path = "cluster/cray.rs"]
mod cray;
#[path = "debug/on_cluster.rs"]
mod debug;
#[path = "doctor/on_cluster.rs"]
mod doctor;
mod fixture;
#[path = "own_program/folder.rs"]
mod folder;
#[path = "new/on_cluster.rs"]
mod new;
#[path = "own_program/on_cluster.rs"]
mod own_program;
mod pbs_lsf;
mod support;
#[path = "slurm/two_nodes.rs"]
mod two_nodes;

use std::{fs, path::Path, process::Command};

use support::*;

const MPIS: [(&str, &str); 2] = [("mpicc.openmpi", "--mpi=pmix"), ("mpicc.mpich", "--mpi=pmi2")];
const STEPS: [(&str, &str); 5] = [
    ("1 -n 4", "Hello from rank 3 of 4"),
    ("2", "Hello from device thread 3"),
    ("3 -n 4 --gpu-aware", "Rank 3: verified 1000 values, each 4 (gpu-aware)"),
    ("4", "Device 1: allreduce result 30"),
    ("5 -n 4", "Rank 3: allreduce result 100"),
];

/// Runs shell commands on a login node, where `$0` is the command and `$1` a scratch folder.
fn on_login_node(commands: &str, scratch: &Path) -> Command {
    let mut shell = script("with-slurm");
    shell.args(["bash", "-ec", commands, BOOTCAMP]).arg(scratch);
    shell
}

/// Runs `pattern` for each step, with STEP replaced, on each MPI.
fn each_step(pattern: &str, check: impl Fn(Ran, &str) -> Ran) {
    let (_turn, scratch) = (turn(), tempfile::tempdir().unwrap());
    for (wrapper, pmi) in MPIS {
        let commands = STEPS.map(|(step, _)| pattern.replace("STEP", step)).join("\n");
        let ran =
            check(on_login_node(&commands, scratch.path()).env("MPICC", wrapper).ends(0), pmi);
        STEPS.iter().fold(ran, |ran, (_, line)| ran.prints(line));
    }
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn from_a_login_node_every_step_goes_through_srun() {
    each_step(r#""$0" run STEP --partition class --time 5"#, |ran, pmi| {
        assert_eq!(ran.stderr.matches("srun --").count(), STEPS.len());
        ran.says(pmi)
            .says("--ntasks=1 --ntasks-per-node=1 --gpus-per-node=2")
            .prints("CUDA_VISIBLE_DEVICES=0,1,2,3,")
    });
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn inside_an_allocation_its_nodes_are_used() {
    each_step(
        r#"salloc -n 4 --gpus-per-node=4 "$0" run STEP --partition elsewhere"#,
        |ran, pmi| {
            ran.says("from a Slurm allocation")
                .says(pmi)
                .never("elsewhere")
                .prints("CUDA_VISIBLE_DEVICES=0,1,2,3,")
        },
    );
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn sbatch_takes_the_printed_script() {
    let submit = r#""$0" script STEP --job-arg="--output=$1/it's \"out\"" > "$1/job"
        job=$(sbatch --parsable --chdir / "$1/job")
        while squeue -h -j $job | grep -q .; do sleep 0.2; done
        scontrol show job $job | grep -q JobState=COMPLETED
        cat "$1/it's \"out\"""#;
    each_step(submit, |ran, _| ran);
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn other_kinds_of_allocation() {
    let (_turn, scratch) = (turn(), tempfile::tempdir().unwrap());
    let commands = r#"salloc -n 2 --gpus-per-task=1 "$0" run 5
        salloc -n 2 --gpus-per-task=1 "$0" run 3 --gpu-aware
        srun -c 4 "$0" run 1 -n 3 --timeout 30
        "$0" run 3 -n 2 --staged --launcher mpirun"#;
    on_login_node(commands, scratch.path())
        .ends(0)
        .prints("local rank 1, CUDA_VISIBLE_DEVICES=1,")
        .says("--gpu-bind=none")
        .prints("Hello from rank 2 of 3")
        .says("$ salloc ")
        .prints("each 2 (staged)");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn the_queue_is_not_timed_and_ctrl_c_leaves_it() {
    let (_turn, scratch) = (turn(), tempfile::tempdir().unwrap());
    let commands = r#"blocker=$(sbatch --parsable --exclusive -o /dev/null --wrap 'sleep 600')
        until squeue -h -t running | grep -q .; do sleep 0.1; done
        waiting() { squeue -h -t pending | grep -q .; }

        # A script's `&` ignores SIGINT, and the command would leave it ignored.
        env --default-signal=INT "$0" run 1 -n 1 & until waiting; do sleep 0.1; done
        kill -INT $!; wait $! || echo "interrupted with $?"
        if waiting; then exit 9; fi

        "$0" run 1 -n 1 --timeout 8 & until waiting; do sleep 0.1; done
        sleep 9; scancel $blocker; wait $!"#;
    on_login_node(commands, scratch.path())
        .ends(0)
        .prints("interrupted with 1")
        .says("is waiting for its nodes")
        .prints("rank 0 of 1");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn a_compute_node_needs_no_compiler() {
    let (_turn, scratch) = (turn(), tempfile::tempdir().unwrap());
    let commands = r#""$0" build 1
        ln -s "$(type -P srun)" "$1"
        salloc -n 2 env PATH="$1" "$0" run 1
        MPICC=/no/mpicc "$0" build 1 || echo "the login node refuses with $?""#;
    on_login_node(commands, scratch.path())
        .ends(0)
        .says("Using the latest build")
        .prints("the login node refuses with 3")
        .prints("rank 1 of 2");
}

#[test]
#[ignore = "needs both MPIs and root: just test-cluster"]
fn step5_across_two_hosts() {
    let _turn = turn();
    for (wrapper, _) in MPIS {
        let arguments = "run 5 -N 2 -n 4 --launcher-arg=--host --launcher-arg=alpha:2,beta:2";
        let ran = script("with-two-hosts")
            .arg(BOOTCAMP)
            .args(arguments.split(' '))
            .env("MPICC", wrapper)
            .ends(0);
        let places = [
            "0: host alpha, local rank 0",
            "1: host alpha, local rank 1",
            "2: host beta, local rank 0",
            "3: host beta, local rank 1",
        ];
        places
            .iter()
            .fold(ran, |ran, place| ran.prints(place))
            .prints("Rank 3: allreduce result 100");
    }
}

#[test]
#[ignore = "needs Lmod and both MPIs: just test-cluster"]
fn a_module_swap_changes_the_build_and_the_launcher() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("mpi")).unwrap();
    for mpi in ["openmpi", "mpich"] {
        fs::write(
            folder.path().join(format!("mpi/{mpi}.lua")),
            format!("setenv('MPICC', 'mpicc.{mpi}')"),
        )
        .unwrap();
    }
    fs::write(folder.path().join("lab.toml"), "modules = ['mpi/mpich']").unwrap();
    fs::write(folder.path().join("typo.toml"), "modules = ['mpj']").unwrap();
    let after = |modules: &str, flags: &str| {
        let commands = format!(
            r#"source /usr/share/lmod/lmod/init/bash; module use "$1"; {modules}; "$0" run 1 -n 2 {flags}"#
        );
        let mut shell = command("bash");
        shell.args(["-c", &commands, BOOTCAMP]).arg(folder.path()).env("MPICC", "mpicc.openmpi");
        shell
    };
    let on_open_mpi = |ran: Ran| ran.says("$ mpirun.openmpi -n 2").says("MPI: Open MPI");
    let on_mpich =
        |ran: Ran| ran.says("steps/opencl-mpich-").says("$ mpirun.mpich -n 2").says("MPI: MPICH");

    on_open_mpi(after("module load mpi/openmpi", "").ends(0));
    on_mpich(after("module load mpi/openmpi; module swap mpi/openmpi mpi/mpich", "").ends(0));
    on_mpich(after("true", "--site $1/lab.toml").ends(0)).says("$ module load mpi/mpich");
    on_open_mpi(after("module load mpi/openmpi", "--site $1/lab.toml").ends(0))
        .says("kept: mpi/openmpi");
    on_open_mpi(after("true", "--site $1/lab.toml --no-modules").ends(0)).never("module load");
    after("true", "--site $1/typo.toml").ends(3).says("(module-unknown)");
}

#[test]
#[ignore = "needs both MPIs: just test-cluster"]
fn bare_cargo_and_a_bare_launcher_notice_another_mpi() {
    let _turn = turn();
    let binary = bootcamp("build 1").env("MPICC", "mpicc.mpich").ends(0).binary();
    let mut cargo = command("cargo");
    cargo
        .args(["build", "-p", "step1-mpi", "--target-dir"])
        .arg(binary.ancestors().nth(2).unwrap());
    cargo
        .env("MPICC", "mpicc.openmpi")
        .ends(101)
        .says("built against MPICH 4")
        .says(", now Open MPI");
    cargo.env("MPICC", "mpicc.mpich").ends(0);
    command("mpirun.openmpi")
        .args(["--allow-run-as-root", "--oversubscribe", "-n", "2"])
        .arg(binary)
        .ends(1)
        .says("(ranks-are-singletons)");
}

#[test]
#[ignore = "needs Oclgrind: just test-cluster"]
fn a_device_with_no_shared_memory_is_refused_and_still_stages() {
    let (_turn, vendors) = (turn(), tempfile::tempdir().unwrap());
    fs::write(vendors.path().join("oclgrind.icd"), "/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")
        .unwrap();
    let run = |arguments: &str, status| {
        laptop(arguments).env("OCL_ICD_VENDORS", vendors.path()).ends(status)
    };
    run("3 -n 2 --gpu-aware", 3)
        .says("(opencl-no-shared-memory)")
        .says("--staged")
        .never("verified");
    run("3 -n 2 --staged", 0).prints("Oclgrind").prints("each 2 (staged)");
    run("3 -n 2 --tuned", 0).prints("each 2 (tuned)");
    bootcamp("bench --backend opencl --launcher local --test latency -e 4 --samples 1")
        .env("OCL_ICD_VENDORS", vendors.path())
        .ends(0)
        .prints("gpu-aware   not run: ")
        .prints("(opencl-no-shared-memory)");

    fs::copy(pocl(), vendors.path().join("pocl.icd")).unwrap();
    let mut devices =
        ["0:0", "1:0"].map(|id| run(&format!("2 --device {id}"), 0).stderr.contains("Oclgrind"));
    devices.sort();
    assert_eq!(devices, [false, true]);
}

#[test]
#[ignore = "needs just: just test-cluster"]
fn just_and_bootstrap_work_from_a_checkout_with_a_space_in_its_path() {
    let (_turn, scratch) = (turn(), tempfile::tempdir().unwrap());
    let checkout = scratch.path().join("Ann's course");
    // With the compiled dependencies, which would take a minute to build again.
    let copy = r#"mkdir -p "$1/target/steps"
        tar -c --exclude=./target --exclude='./.*' . | tar -x -C "$1"
        cp -a "$2" "$1/target/steps/"
        [[ ! -d $2/../../command ]] || cp -a "$2/../../command" "$1/target/""#;
    let built = bootcamp("build 3").ends(0).binary();
    command("bash")
        .args(["-ec", copy, BOOTCAMP])
        .arg(&checkout)
        .arg(built.ancestors().nth(2).unwrap())
        .ends(0);

    let mut just = command("just");
    just.current_dir(checkout.join("step3-mpi-gpu"))
        .env_remove("BOOTCAMP_CACHE")
        .env_remove("CARGO_TARGET_DIR");
    just.args(["run", "step3", "--gpu-aware", "-n", "2", "--account", "two words"])
        .ends(0)
        .prints("each 2 (gpu-aware)")
        .says("Ann's course");
}
