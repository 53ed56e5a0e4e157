//! The real MVAPICH and the real Intel MPI, under their own launchers and under `srun`.
//!
//! Everything runs in `with-slurm`'s network namespace, so no rank can reach a real network.

mod support;

use std::{fs, path::Path};

use support::*;

/// An MPI, and the script that installs and loads it.
struct OtherMpi {
    script: &'static str,
    /// The start of its folder's name in the tool cache.
    folder: &'static str,
    /// What `doctor` calls it.
    title: &'static str,
    /// The line in which a step names the library that it loaded.
    banner: &'static str,
}

const MVAPICH: OtherMpi = OtherMpi {
    script: "with-mvapich",
    folder: "mvapich-",
    title: "MVAPICH 4.1",
    banner: "MPI: MVAPICH 4.1",
};
const INTEL_MPI: OtherMpi = OtherMpi {
    script: "with-intel-mpi",
    folder: "intel-mpi-",
    title: "Intel MPI 2021",
    banner: "MPI: Intel(R) MPI Library 2021",
};

const STEPS: [(&str, &str); 3] = [
    ("1 -n 3", "Hello from rank 2 of 3"),
    ("3 -n 2 --gpu-aware", "Rank 1: verified 1000 values, each 2 (gpu-aware)"),
    ("5 -n 2", "Rank 1: allreduce result 30"),
];

const PROGRAM: &str = r#"
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int rank, size;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    printf("rank %d of %d\n", rank, size);
    return MPI_Finalize();
}
"#;

impl OtherMpi {
    /// Runs shell commands on a login node that has this MPI loaded. `$0` is the command.
    fn on_login_node(&self, commands: &str) -> Ran {
        let with_slurm = root().join("scripts/with-slurm");
        script(self.script).arg(with_slurm).args(["bash", "-ec", commands, BOOTCAMP]).ends(0)
    }

    /// Runs each step with these flags, and checks its result.
    fn run_steps(&self, flags: &str) -> Ran {
        let commands =
            STEPS.map(|(step, _)| format!(r#""$0" run {step} --backend opencl {flags}"#));
        let ran = self.on_login_node(&commands.join("\n")).says(self.banner);
        STEPS.iter().fold(ran, |ran, (_, result)| ran.prints(result))
    }

    /// Builds `program` in `folder` with this MPI's `mpicc`.
    fn compile(&self, folder: &Path, flags: &[&str]) {
        fs::write(folder.join("program.c"), PROGRAM).unwrap();
        let mut mpicc = script(self.script);
        mpicc.args(["mpicc", "program.c", "-o", "program"]).args(flags).current_dir(folder).ends(0);
    }

    /// Runs a user's binary with this MPI not loaded, so that Debian's MPIs are the ones on `PATH`.
    fn check_users_binary(&self, flags: &[&str]) {
        let folder = tempfile::tempdir().unwrap();
        self.compile(folder.path(), flags);
        let mut run = script("with-slurm");
        run.args([BOOTCAMP, "run", "./program", "-n", "2", "--launcher", "local"]);
        let ran = run.current_dir(&folder).ends(0).prints("rank 1 of 2");
        let launch = ran.stderr.lines().find_map(|line| line.strip_prefix("$ ")).unwrap();
        assert!(launch.contains(&format!("/tools/{}", self.folder)), "{launch}");
        // Intel's mpirun would start the mpiexec.hydra on PATH, which is MPICH's here.
        assert_eq!(launch.contains("/bin/mpiexec "), self.script == INTEL_MPI.script, "{launch}");
    }
}

#[test]
#[ignore = "needs Slurm, root and both MPIs: just test-cluster"]
fn the_steps_run_under_each_mpi_s_own_launcher() {
    let _turn = turn();
    for mpi in [MVAPICH, INTEL_MPI] {
        mpi.run_steps("--launcher local").says("$ mpirun -n 3 ").never("srun");
    }
}

#[test]
#[ignore = "needs Slurm, root and both MPIs: just test-cluster"]
fn the_steps_run_under_srun() {
    let _turn = turn();
    MVAPICH.run_steps("").says("srun --mpi=pmi2").never("I_MPI_PMI_LIBRARY");
    INTEL_MPI.run_steps("").says("I_MPI_PMI_LIBRARY=/usr/lib/").says("srun --mpi=pmi2");
}

#[test]
#[ignore = "needs Slurm, root and both MPIs: just test-cluster"]
fn a_batch_script_names_slurm_s_pmi_library_unless_the_user_has() {
    let folder = tempfile::tempdir().unwrap();
    INTEL_MPI.compile(folder.path(), &[]);
    let in_folder = |commands| {
        INTEL_MPI.on_login_node(&format!("cd '{}'\n{commands}", folder.path().display()))
    };
    in_folder(
        r#""$0" script ./program -n 2 | tee job
        job=$(sbatch --parsable job)
        while squeue -h -j $job | grep -q .; do sleep 0.2; done
        cat program-*.out"#,
    )
    .prints("I_MPI_PMI_LIBRARY=/usr/lib/")
    .prints("rank 1 of 2");
    in_folder(r#"I_MPI_PMI_LIBRARY=/site/libpmi2.so "$0" run ./program --dry-run"#)
        .never("I_MPI_PMI_LIBRARY=/usr/lib/");
}

#[test]
#[ignore = "needs Slurm, root and both MPIs: just test-cluster"]
fn a_user_s_binary_gets_its_own_launcher_while_another_mpi_is_the_default() {
    MVAPICH.check_users_binary(&[]);
    INTEL_MPI.check_users_binary(&[]);
}

#[test]
#[ignore = "needs Slurm, root and both MPIs: just test-cluster"]
fn a_binary_for_the_standard_abi_gets_the_launcher_of_the_mpi_that_it_loads() {
    INTEL_MPI.check_users_binary(&["-mpi-abi"]);
}

#[test]
#[ignore = "needs Slurm, root and both MPIs: just test-cluster"]
fn doctor_names_each() {
    for mpi in [MVAPICH, INTEL_MPI] {
        mpi.on_login_node(r#""$0" doctor"#).prints(mpi.title);
    }
}
