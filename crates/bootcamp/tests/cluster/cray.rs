//! A first run on the stand-in Cray: PrgEnv-cray is loaded, and the site turns GPU support on.

use std::{fs, path::PathBuf, process::Command, sync::OnceLock};

use tempfile::{TempDir, tempdir};

use crate::support::*;

const SWITCH_OFF: &str = "MPICH_GPU_SUPPORT_ENABLED=0 ";
const NO_GTL: &str = "GTL library is not linked";
const LINKS_WITH_GCC: &str = "_LINKER=gcc";

const HELLO_C: &str = r#"#include <mpi.h>
#include <stdio.h>
int main(int argc, char** argv) {
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    printf("C has %d ranks\n", size);
    return MPI_Finalize();
}
"#;
const HELLO_FORTRAN: &str = "program hello
  use mpi_f08
  integer :: ranks
  call MPI_Init()
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  print '(a, i0, a)', 'Fortran has ', ranks, ' ranks'
  call MPI_Finalize()
end program
";

fn tree() -> &'static PathBuf {
    static TREE: OnceLock<PathBuf> = OnceLock::new();
    TREE.get_or_init(|| {
        let tree = lasting_folder("prgenv-cray");
        script("make-cray-tree").arg(&tree).ends(0);
        tree
    })
}

/// Runs shell commands in `folder` under `wrapper`, with the modules loaded. `$0` is the command.
fn with_modules(mut wrapper: Command, folder: &TempDir, commands: &str) -> Command {
    let commands = format!(r#"source "$1/activate-PrgEnv-cray"; cd "$2"; {commands}"#);
    wrapper.args(["bash", "-ec", &commands, BOOTCAMP]).arg(tree()).arg(folder.path());
    wrapper.env("MPICH_GPU_SUPPORT_ENABLED", "1").env("BOOTCAMP_COURSE", root());
    wrapper
}

fn on_cray(folder: &TempDir, commands: &str) -> Command {
    with_modules(command("env"), folder, commands)
}

/// Like [`on_cray`], with a real Slurm. A Cray's own PMI is its Slurm's default; the stand-in's is PMI-2.
fn on_login_node(folder: &TempDir, commands: &str) -> Command {
    with_modules(script("with-slurm"), folder, &format!("export SLURM_MPI_TYPE=pmi2; {commands}"))
}

fn with_sources() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("hello.c"), HELLO_C).unwrap();
    fs::write(folder.path().join("hello.f90"), HELLO_FORTRAN).unwrap();
    folder
}

fn with_cargo_project() -> TempDir {
    let folder = tempdir().unwrap();
    let manifest = "package = { name = 'plain', edition = '2024' }\n[workspace]\n";
    files::write(&folder.path().join("Cargo.toml"), manifest).unwrap();
    files::write(&folder.path().join("src/main.rs"), "fn main() {}").unwrap();
    let report = r#"fn main() { println!("cargo::warning={:?}", std::env::var("RUSTC_LINKER")) }"#;
    files::write(&folder.path().join("build.rs"), report).unwrap();
    folder
}

#[test]
#[ignore = "needs Slurm, MPICH and root: just test-cluster"]
fn step_1_and_its_exercises_link_and_start_with_no_gtl() {
    let (_turn, folder) = (turn(), tempdir().unwrap());
    let commands = r#""$0" run step1 -n 2
        salloc -n 8 "$0" author check --site none rank-and-size"#;
    on_login_node(&folder, commands)
        .ends(0)
        .says(LINKS_WITH_GCC)
        .says("as it links no GTL")
        .prints("Hello from rank 1 of 2");
}

#[test]
#[ignore = "needs Slurm, MPICH, gfortran, CMake and root: just test-cluster"]
fn a_user_s_cpu_programs_start_by_run_and_by_script() {
    let folder = with_sources();
    let commands = r#""$0" run hello.f90 -n 2
        "$0" script hello.c -n 3 > job.sh; cat job.sh; sbatch --wait job.sh; cat hello*.out
        "$0" new heat --lang c; "$0" run ./heat -n 2"#;
    on_login_node(&folder, commands)
        .ends(0)
        .prints("Fortran has 2 ranks")
        .prints(SWITCH_OFF)
        .prints("C has 3 ranks")
        .prints("Verified 100000 cells");
}

#[test]
#[ignore = "needs Slurm, MPICH and root: just test-cluster"]
fn the_switch_is_turned_off_only_for_a_program_that_would_abort() {
    let folder = with_sources();
    on_cray(&folder, "cc hello.c -o with-gtl; mpicc hello.c -o without; ./with-gtl; ./without")
        .ends(1)
        .prints("C has 1 ranks")
        .says(NO_GTL);
    let plan = |arguments: &str| {
        let commands = format!(r#"unset SLURM_MPI_TYPE; {arguments} -n 2 --dry-run"#);
        on_login_node(&folder, &commands).ends(0).says("srun ").never("--mpi=")
    };
    plan(r#""$0" run ./without"#).says(SWITCH_OFF);
    plan(r#""$0" run ./with-gtl"#).never(SWITCH_OFF);
    plan(r#"MPICH_GPU_SUPPORT_ENABLED= "$0" run ./without"#).never(SWITCH_OFF);
    plan(r#""$0" run step3 --gpu-aware --backend opencl"#).says(SWITCH_OFF);
    plan(r#""$0" run step3 --gpu-aware --arch gfx942"#).says("$ MPICH_GPU_SUPPORT_ENABLED=1 srun");
}

#[test]
#[ignore = "needs MPICH: just test-cluster"]
fn a_cargo_project_links_with_gcc_and_gets_no_mpi() {
    let folder = with_cargo_project();
    let built = on_cray(&folder, r#""$0" build ."#).ends(0).says(LINKS_WITH_GCC);
    dynamic_section(&folder.path().join(built.binary())).never("libmpi");
    on_cray(&folder, r#"eval "$("$0" env)"; cargo build"#).ends(0).says(r#"Ok("gcc")"#);
}

#[test]
#[ignore = "needs MPICH and g++: just test-cluster"]
fn a_user_s_own_linker_is_kept() {
    let folder = with_cargo_project();
    on_cray(&folder, r#"RUSTFLAGS='-C linker=g++' "$0" build ."#).ends(0).never(LINKS_WITH_GCC);
    let host = command("rustc").args(["--print", "host-tuple"]).ends(0).stdout;
    for (target, used) in [(host.trim(), "g++"), ("cfg(unix)", "g++"), ("wasm32-wasip1", "gcc")] {
        let config = format!("[target.'{target}']\nlinker = 'g++'\n");
        files::write(&folder.path().join(".cargo/config.toml"), config).unwrap();
        on_cray(&folder, r#""$0" build ."#).ends(0).says(&format!("Ok({used:?})"));
    }
}
