use toolkits::Mpi;

use crate::rig::{Rig, Said, assert_has};

const PROVE: &str = "doctor --prove --json --backend opencl --launcher local";

/// The CPU's, as a laptop's GPU may have no memory for MPI to read.
fn on_cpu(rig: &Rig) -> String {
    let devices = rig.run("devices --json").devices("opencl");
    let cpu = devices.as_array().unwrap().iter().find(|device| device["type"] == "cpu").unwrap();
    format!("{PROVE} --device {}", cpu["id"].as_str().unwrap())
}

#[test]
fn both_paths_deliver_and_a_lost_byte_fails_both() {
    let _turn = crate::support::turn();
    let rig = Rig::new();
    let said = rig.run(&on_cpu(&rig));
    for path in ["staged", "direct"] {
        assert_has(&said.check("Proof", path), "found: 2 ranks got 8 to 4194307 bytes intact");
    }
    assert_eq!(said.status, 0);

    let mpicc = Mpi::find(&rig.env).unwrap().wrapper.unwrap();
    let lossy = rig.library(mpicc.to_str().unwrap(), "lossy_mpi.c", "liblossy.so.1", &[]);
    let preload = format!("--launcher-arg env --launcher-arg LD_PRELOAD={}", lossy.display());
    let said = rig.run(&format!("{} {preload}", on_cpu(&rig)));
    for path in ["staged", "direct"] {
        assert_has(
            &said.check("Proof", path),
            "problem: rank 0: byte 4194306 of 4194307 from rank 1",
        );
    }
    assert_eq!(said.status, 1);
}

#[test]
fn a_pack_proves_with_no_rust() {
    let _turn = crate::support::turn();
    let mut rig = Rig::new();
    let pack = rig.path("pack");
    let packed = rig.run(&format!("dist {} step3 --backend opencl", pack.display()));
    assert_eq!(packed.status, 0, "{}", packed.stderr);
    let arguments = on_cpu(&rig);
    let without_rust = rig.env.paths("PATH").into_iter().filter(|dir| !dir.ends_with(".cargo/bin"));
    rig.env.set("PATH", std::env::join_paths(without_rust).unwrap());

    let mut command = rig.env.command(pack.join("bootcamp"));
    command.args(arguments.split_whitespace()).current_dir("/");
    let said = Said::by(command);
    assert_has(&said.check("Proof", "direct"), "found: ");
    assert_eq!((said.runnable(), said.status), (vec![3], 0), "{}", said.stdout);
    assert!(!said.stderr.contains("$ cargo"), "{}", said.stderr);
}

#[test]
fn where_no_build_is_possible_it_says_so() {
    let mut rig = Rig::new();
    rig.env.set("CARGO_TARGET_DIR", rig.path("target"));
    rig.env.set("BOOTCAMP_CACHE", "");
    rig.env.set("MPICC", "no-such-mpicc");
    let no_mpi = rig.run(PROVE);
    rig.env.set("BOOTCAMP_COURSE", rig.folder("empty"));
    for said in [no_mpi, rig.run(PROVE)] {
        assert_has(&said.stderr, "--prove needs a build");
        assert_eq!(said.status, 3);
    }
}
