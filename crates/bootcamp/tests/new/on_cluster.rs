//! The projects from `new`, built by bare CMake or Cargo, with both MPIs and the stand-in Cray.

#[path = "project.rs"]
mod project;

use std::fs;

use project::{Project, VERIFIED};
use tempfile::tempdir;

use crate::support::*;

/// `source` has the scheme's formula. `mpich` is the option that makes CMake use the other MPI.
fn check_cmake_project(language: &str, source: &str, mpich: &str) {
    let project = Project::new(language);
    let strict = "export {C,CXX,F}FLAGS='-Wall -Wextra -Werror'";
    project.shell(&format!("{strict}\n{}", project.readme_commands())).ends(0).prints(VERIFIED);
    project.is_right_on_any_rank_count("build/heat");
    project.shell("mpirun.mpich -n 2 build/heat").ends(1).says("(ranks-are-singletons)");

    let with_mpich =
        format!("cmake -B mpich {mpich}; cmake --build mpich; mpirun.mpich -n 3 mpich/heat");
    project.shell(&with_mpich).ends(0).prints(VERIFIED).prints("Rank 2 of 3");
    project.notices(
        source,
        "- 2 * u",
        "- 2.0001 * u",
        "cmake --build build; mpirun -n 3 build/heat",
    );
}

#[test]
#[ignore = "needs CMake and both MPIs: just test-cluster"]
fn the_c_project_builds_and_checks_itself() {
    check_cmake_project("c", "src/main.c", "-DMPI_C_COMPILER=mpicc.mpich");
}

#[test]
#[ignore = "needs CMake, g++ and both MPIs: just test-cluster"]
fn the_cpp_project_builds_and_checks_itself() {
    check_cmake_project("cpp", "src/main.cpp", "-DMPI_CXX_COMPILER=mpicxx.mpich");
}

#[test]
#[ignore = "needs CMake, gfortran and both MPIs: just test-cluster"]
fn the_fortran_project_builds_and_checks_itself() {
    check_cmake_project("fortran", "src/main.f90", "-DMPI_Fortran_COMPILER=mpifort.mpich");
}

#[test]
#[ignore = "builds from cold: just test-cluster"]
fn the_rust_project_builds_and_checks_itself() {
    let project = Project::new("rust");
    project.shell(&project.readme_commands()).ends(0).prints(VERIFIED).never("warning");
    project.is_right_on_any_rank_count("target/debug/heat");
    project.is_right_on_any_rank_count("target/debug/heat --gpu-aware");
    project.shell("target/debug/heat --fast").ends(2).says("takes only --gpu-aware");
    let run = "cargo build; mpirun -n 3 target/debug/heat";
    project.notices("kernels/heat.cl", "- 2 * u", "- 2.0001f * u", run);
    project.shell("cargo fmt --check; cargo test --workspace").ends(0);
}

#[test]
#[ignore = "needs g++: just test-cluster"]
fn the_host_code_of_cuda_and_hip_is_right_on_a_stand_in_device() {
    let project = Project::new("cuda");
    fs::write(project.dir.join("src/stand_in.cpp"), include_str!("stand_in_device.cpp")).unwrap();
    let build = "mpicxx -DOMPI_SKIP_MPICXX -Wall -Wextra -Werror -rdynamic src/*.cpp -o heat";
    project.shell(build).ends(0);
    project.is_right_on_any_rank_count("./heat");
    project.is_right_on_any_rank_count("./heat --gpu-aware");
    project.shell("STAND_IN_SAYS_NO=1 ./heat --gpu-aware").ends(1).says("(mpi-not-gpu-aware)");
    let run = format!("{build}; mpirun -n 3 ./heat --gpu-aware");
    project.notices("src/main.cpp", "device::synchronize();", "", &run);
}

#[test]
#[ignore = "needs CMake and MPICH: just test-cluster"]
fn cmake_takes_the_modules_mpi_and_the_program_finds_it_with_no_module() {
    let project = Project::new("c");
    let tree = project.beside("cray");
    script("make-cray-tree").arg(&tree).ends(0);
    // Like many modules, this one puts its libraries on LIBRARY_PATH and has no rpath of its own.
    let build = r#"source "$0/activate"; export LIBRARY_PATH=$CRAY_MPICH_DIR/lib
        sed -i 's/ -Wl,-rpath,[^ ]*//' "$CRAY_MPICH_DIR/bin/mpicc"
        cmake -S . -B build; cmake --build build"#;
    project.shell(build).arg(&tree).ends(0);
    dynamic_section(&project.dir.join("build/heat")).prints("[libmpi_cray.so.12]").never(":]");
    project.shell("mpirun.mpich -n 3 build/heat").ends(0).prints(VERIFIED);
}

#[test]
#[ignore = "needs CMake: just test-cluster"]
fn a_folder_whose_name_cmake_would_refuse_gets_a_valid_target() {
    let scratch = tempdir().unwrap();
    for name in ["test", "all", "m", "Makefile"] {
        bootcamp("new --lang c").arg(name).current_dir(&scratch).ends(0);
        let build = format!("cd {name}; cmake -S . -B build; cmake --build build; build/my-{name}");
        command("bash").args(["-ec", &build]).current_dir(&scratch).ends(0).prints(VERIFIED);
    }
}

#[test]
#[ignore = "builds the command as bootstrap does: just test-cluster"]
fn a_command_that_embeds_nothing_reads_a_checkout_or_a_handout_and_explains_a_pack() {
    let (_turn, scratch) = (turn(), tempdir().unwrap());
    let run = |program: &str, arguments: &str| {
        let mut command = command(scratch.path().join(program));
        command.args(arguments.split(' ')).current_dir(&scratch);
        command
    };
    let bootstrap = root().join("bootstrap");
    let bootstrap = bootstrap.to_str().unwrap();
    run(BOOTCAMP, "new embedded/heat").ends(0);
    run(bootstrap, "new checkout/heat").ends(0).says("./bootstrap run ./checkout/heat");

    run(bootstrap, "dist pack step0 --site none").ends(0);
    run("pack/bootcamp", "new heat").ends(2).says("this pack holds built programs");
    fs::rename(scratch.path().join("pack/bootcamp"), scratch.path().join("bare")).unwrap();
    run("bare", "new heat").ends(2).says("built without the course's files");

    bootcamp("handout").arg(scratch.path().join("handout")).ends(0);
    run("bare", "new from-handout/heat").env("BOOTCAMP_COURSE", "handout").ends(0);
    for other in ["checkout", "from-handout"] {
        command("diff").args(["-r", "embedded", other]).current_dir(&scratch).ends(0);
    }
}
