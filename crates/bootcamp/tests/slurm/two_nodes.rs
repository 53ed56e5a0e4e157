//! Launches from inside jobs of many shapes, on a real Slurm with two nodes.

use std::process::Command;

use crate::{
    fixture::{Fixture, RIGHT, STARTER},
    support::*,
};

/// `submit ARG...` runs sbatch, waits for the job, and prints its output.
const SUBMIT: &str = r#"submit() {
    job=$(sbatch --parsable --open-mode=append --output="$scratch/out" "$@")
    while squeue -h -j "$job" | grep -q .; do sleep 0.2; done
    cat "$scratch/out"; rm "$scratch/out"
}"#;

/// Runs shell commands on the login node, where `$0` is the command and `$scratch` an empty folder.
#[track_caller]
fn run_with(commands: &str, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Ran {
    let (_turn, scratch) = (turn(), tempfile::tempdir().unwrap());
    let mut shell = script("with-slurm");
    shell.args(["--two-nodes", "bash", "-ec", &format!("{SUBMIT}\n{commands}"), BOOTCAMP]);
    prepare(shell.env("scratch", scratch.path()).env("MPICC", "mpicc.openmpi")).ends(0)
}

#[track_caller]
fn run(commands: &str) -> Ran {
    run_with(commands, |shell| shell)
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn a_shell_with_one_cpu_runs_every_verb() {
    // A shell from `srun --pty` is a job step like these, and only has a terminal as well.
    run(r#"srun "$0" run 1
        srun "$0" run 1 -n 3
        srun "$0" devices -n 2
        srun "$0" bench --test latency -e 4 --samples 1
        srun "$0" doctor --prove || true
        srun -c 4 "$0" run -n 2 -- sh -c 'echo "has $SLURM_CPUS_PER_TASK CPUs"'"#)
    .prints("Hello from rank 0 of 1")
    .says("Ranks: 1 and not 4")
    .prints("Hello from rank 2 of 3")
    .says("--ntasks=2 --ntasks-per-node=2 --overcommit")
    .never("Unable to create step")
    .never("takes two ranks")
    .prints("has 2 CPUs");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn the_ranks_fit_the_job_s_gpus_and_its_uneven_nodes() {
    run(r#"salloc -N 1 -n 16 --gres=gpu:1 "$0" run 5
        salloc -N 2 -n 5 --gpus=3 "$0" run 1
        salloc -N 2 -n 5 --gpus=3 "$0" run 2
        salloc -N 2 --ntasks-per-node=3 --gpus-per-node=2 "$0" run 5"#)
    .says("Ranks: 1 and not 16")
    .prints("Hello from rank 4 of 5")
    .prints("Hello from device thread 3")
    .prints("3: host node2, local rank 1")
    .prints("Rank 3: allreduce result 100");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn gpu_aware_ranks_are_not_bound_to_one_gpu() {
    // Slurm 22.05 lifts the binding by unsetting the variable, and later versions list both GPUs.
    let ran = run(r#"show='echo "sees ${CUDA_VISIBLE_DEVICES:-0,1}."'
        for binding in --gpus-per-task=1 '--gpus=2 --gpu-bind=map_gpu:0,1' '--gpus=2 --ntasks-per-gpu=1'; do
            salloc -N 1 -n 2 $binding "$0" run -n 2 --gpu-aware --backend cuda -- sh -c "$show"
        done
        "$0" script -n 2 --gpu-aware --backend cuda --job-arg=--gpus-per-task=1 -- sh -c "$show" > "$scratch/job"
        submit "$scratch/job""#);
    assert_eq!(ran.stdout, "sees 0,1.\n".repeat(8), "{}", ran.stderr);
    run(r#"salloc -n 2 -c 2 --gpus-per-node=2 "$0" run 3 --gpu-aware"#).never("--gpu-bind");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn a_job_with_tasks_per_gpu_runs_any_number_of_ranks() {
    run(r#"salloc -N 1 --gpus=2 --ntasks-per-gpu=2 -c 2 "$0" run 1
        salloc -N 2 --gpus=2 --ntasks-per-gpu=2 "$0" run 1 -n 3
        salloc -n 2 --gpus-per-task=1 "$0" run 1 -n 5
        "$0" script 1 -n 2 --job-arg=--ntasks-per-gpu=2 > "$scratch/job"
        submit "$scratch/job""#)
    .prints("rank 3 of 4")
    .prints("rank 2 of 3")
    .prints("rank 4 of 5")
    .prints("rank 1 of 2");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn the_switch_reaches_the_ranks_after_export_none() {
    let commands = r#"flags='-N 2 -n 2 --gpu-aware --backend cuda'
        show='echo "$1 on $SLURMD_NODENAME: switch $MPIR_CVAR_ENABLE_GPU, $SLURM_CPUS_PER_TASK CPUs"'
        printf '#!/bin/bash\nexport PATH=%q MPICC=mpicc.mpich\n"$@"\n' "$PATH" > "$scratch/job"
        submit --export=NONE -N 2 -n 2 -c 2 "$scratch/job" "$0" run $flags -- /bin/sh -c "$show" sh run
        "$0" script $flags --job-arg=-c3 -- /bin/sh -c "$show; scontrol show step \$SLURM_JOB_ID.0" sh script > "$scratch/job"
        submit --export=NONE "$scratch/job""#;
    run_with(commands, |shell| shell.env("MPICC", "mpicc.mpich"))
        .prints("run on node2: switch 1, 2 CPUs")
        .prints("script on node2: switch 1, 3 CPUs")
        .prints("CPUs=6");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn a_shell_s_cpu_mask_does_not_reach_the_other_node() {
    // The first job takes CPU 0 of node2, so the second has CPU 0 of node1 and CPU 1 of node2.
    run(r#"salloc --no-shell --nodelist=node2 -n 1
        salloc -N 2 -n 2 srun -N 1 -n 1 "$0" run 1 -n 2
        salloc -N 2 -n 2 srun -N 1 -n 1 env MPICC=mpicc.mpich "$0" run 1 -n 3 --launcher mpirun"#)
    .says("env -u SLURM_CPU_BIND srun")
    .prints("rank 1 of 2")
    .prints("rank 2 of 3");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn the_user_and_the_site_choose_the_mpi_plugin() {
    run(r#"SLURM_MPI_TYPE=pmi2 "$0" run -n 1 -- sh -c 'echo "user: $SLURM_MPI_TYPE"'
        versioned=$(srun --mpi=list | grep -o 'pmix_v[0-9]*')
        echo "MpiDefault=$versioned" >> "$SLURM_CONF"
        scontrol reconfigure
        timeout 60 sh -c 'until scontrol show config | grep -q "MpiDefault.*pmix"; do sleep 0.2; done'
        "$0" run 1 -N 2 -n 2
        MPICC=mpicc.mpich srun -N 1 -c 3 "$0" run 1"#)
    .prints("user: pmi2")
    .says("from this site's MpiDefault")
    .never("--mpi=pmix")
    .prints("rank 1 of 2")
    .says("--mpi=pmi2")
    .prints("rank 2 of 3");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn mpirun_starts_open_mpi_where_slurm_has_no_pmix() {
    run(r#"cp -rs "$(scontrol show config | awk '/^PluginDir/ { print $3 }')" "$scratch/plugins"
        rm "$scratch"/plugins/mpi_pmix*
        { cat "$SLURM_CONF"; echo "PluginDir=$scratch/plugins"; } > "$scratch/slurm.conf"
        export SLURM_CONF=$scratch/slurm.conf
        "$0" run 1 -N 2 -n 2
        salloc -N 2 --gpus=2 --ntasks-per-gpu=1 "$0" run 1 -n 4
        srun "$0" run 1 -n 3"#)
    .says("Launcher: mpirun, as this Slurm has no pmix plugin")
    .prints("rank 1 of 2")
    .prints("rank 3 of 4")
    .prints("rank 2 of 3");
}

/// A course whose exercise `first` starts the answer as three ranks.
fn course_with_ranks() -> Fixture {
    let course = Fixture::new();
    course.describe("needs = []", "needs = [\"mpi\"]");
    course.author("check.sh", "export N=21; launch 3 sh -c 'sh answer.sh $N'; expect_line 42");
    course
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn a_check_runs_in_any_job() {
    let course = course_with_ranks();
    course.answer(RIGHT);
    let commands = r#"srun "$0" check first
        salloc -N 2 --gpus=2 --ntasks-per-gpu=1 "$0" check first
        SLURM_EXPORT_ENV=NONE salloc -n 2 --gpus-per-task=1 "$0" check first"#;
    run_with(commands, |shell| shell.current_dir(course.path(""))).prints("--export=ALL");
}

#[test]
#[ignore = "needs Slurm and root: just test-cluster"]
fn a_job_array_grades_a_class_in_shards() {
    let course = course_with_ranks();
    for (student, answer) in [("ada", RIGHT), ("bob", STARTER), ("cy", "echo $((2 * $1))")] {
        course.write(&format!("class/{student}/work/first/answer.sh"), answer);
    }
    // Each task takes a whole node, so the array uses both.
    let job = r#"#!/bin/bash
#SBATCH --array=1-3 --cpus-per-task=16
echo "shard on $SLURMD_NODENAME"
"$1" grade class --shard "$SLURM_ARRAY_TASK_ID/3" --out "shards/$SLURM_ARRAY_TASK_ID""#;
    course.write("job.sh", job);
    let commands = r#"submit job.sh "$0" >&2; "$0" grade class --merge shards/* --json"#;
    let ran = run_with(commands, |shell| shell.current_dir(course.path("")))
        .says("shard on node1")
        .says("shard on node2")
        .says("0 of them to check");
    let results: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let outcomes =
        [0, 1, 2].map(|student| &results["students"][student]["exercises"][0]["outcome"]);
    assert_eq!(outcomes, ["passed", "failed", "passed"], "{results:#}");
}
