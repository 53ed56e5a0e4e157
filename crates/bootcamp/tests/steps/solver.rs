//! Step 8. It checks its own numbers, so these tests choose awkward meshes, and show that its checks can fail.

use std::{env, fs};

use crate::support::*;

#[test]
fn every_exchange_is_right_on_uneven_meshes() {
    let _turn = turn();
    laptop("8 -n 1 --nx 1 --ny 1 --steps 3").ends(0).prints("Halos: copied on the device");
    for exchange in ["staged", "gpu-aware", "overlap", "nccl"] {
        // A rank is its own neighbour; both neighbours are one rank; ranks have one row or two.
        for (ranks, nx, ny) in [(1, 32, 19), (2, 259, 41), (3, 30, 4)] {
            let mesh = format!("--nx {nx} --ny {ny} --steps 25 --wait-every 7");
            laptop(&format!("8 -n {ranks} {mesh} --exchange {exchange}"))
                .ends(0)
                .prints(&format!("Verified: {nx} x {ny} points after 25 step(s) on {ranks} rank"))
                .says("Step 25 of 25: residual ");
        }
    }
}

#[test]
fn a_lost_halo_fails_each_check() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let (source, library) = (folder.path().join("lossy.c"), folder.path().join("lossy.so"));
    let lossy = r#"
        #include <mpi.h>
        #include <stdlib.h>
        int MPI_Sendrecv(const void* out, int count, MPI_Datatype type, int to, int tag, void* in, int room,
                         MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm, MPI_Status* status) {
            static int calls;
            if (++calls > atoi(getenv("DELIVERED"))) count = 0;
            return PMPI_Sendrecv(out, count, type, to, tag, in, room, in_type, from, in_tag, comm, status);
        }"#;
    fs::write(&source, lossy).unwrap();
    let mpicc = env::var_os("MPICC").unwrap_or("mpicc".into());
    command(mpicc).args(["-shared", "-fPIC", "-o"]).arg(&library).arg(source).ends(0);
    let solver = bootcamp("build 8 --backend opencl --site none").ends(0).binary();

    // The ten steps that the CPU repeats take twenty calls.
    for (delivered, check) in [(6, "against the CPU"), (20, "against the analytic solution")] {
        bootcamp("run -n 2 --launcher local --site none -- env")
            .arg(format!("LD_PRELOAD={}", library.display()))
            .arg(format!("DELIVERED={delivered}"))
            .arg(&solver)
            .args("--nx 40 --ny 30 --steps 40".split(' '))
            .ends(1)
            .says(check)
            .never("Verified");
    }
}

#[test]
fn what_cannot_be_solved_is_refused() {
    let _turn = turn();
    let too_many_ranks = laptop("8 -n 3 --ny 2").ends(2);
    too_many_ranks.says("3 ranks cannot share 2 row(s)").says("-n 2 or fewer").never("Most likely");
    let too_large = laptop("8 -n 2 --nx 1000000 --ny 1000000").ends(3);
    too_large.says("does not fit").says("it needs 8000.").never("Most likely").never("next:");
    laptop("8 -n 2 --picture /nonexistent/heat.png").ends(2).says("cannot write").never("Step ");
    laptop("8 --exchange pigeon").ends(2).says("gpu-aware");
}

#[test]
fn a_run_that_fails_leaves_no_new_picture_and_keeps_an_old_one() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let file = folder.path().join("heat.png");
    let fail = || laptop("8 -n 2 --ny 1").arg("--picture").arg(&file).ends(2).says("cannot share");
    fail();
    assert!(!file.exists());
    fs::write(&file, "old").unwrap();
    fail();
    assert_eq!(fs::read(&file).unwrap(), b"old");
}

#[test]
fn the_picture_is_the_same_on_any_number_of_ranks() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let picture = |ranks: u32, steps: u32| {
        let file = folder.path().join("heat.png");
        let arguments = format!("8 -n {ranks} --nx 100 --ny 50 --steps {steps}");
        laptop(&arguments).arg("--picture").arg(&file).ends(0).prints("@");
        fs::read(file).unwrap()
    };
    let alone = picture(1, 20);
    assert_eq!(alone[16..24], *[512_u32, 256].map(u32::to_be_bytes).as_flattened(), "its size");
    assert!(alone.ends_with(b"IEND\xae\x42\x60\x82"));
    assert!(alone == picture(3, 20) && alone != picture(1, 40));
}

#[test]
fn a_scaling_run_has_a_row_and_a_point_for_each_rank_count() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let plot = folder.path().join("scaling.svg");
    for (kind, exchange, rows) in [("strong", "staged", [9, 9, 9]), ("weak", "nccl", [9, 18, 27])] {
        let arguments = format!("8 -n 3 --nx 20 --ny 9 --steps 5 --exchange {exchange}");
        let ran = laptop(&arguments).args(["--scaling", kind, "--plot"]).arg(&plot).ends(0);
        let table = ran.stdout.lines().filter(|line| line.ends_with('%'));
        let cells = table.map(|line| line.split_whitespace().collect::<Vec<_>>());
        let found: Vec<_> = cells.map(|row| format!("{} {}", row[0], row[4])).collect();
        assert_eq!(found, [1, 2, 3].map(|ranks| format!("{ranks} {}", rows[ranks - 1])));
        let svg = fs::read_to_string(&plot).unwrap();
        assert!(svg.contains(&format!("{kind} scaling")), "{svg}");
        assert_eq!(svg.matches("<circle").count(), 6, "three ideal points, and three measured");
    }
}

#[test]
fn only_the_exchanges_that_need_it_switch_on_gpu_aware_mpi() {
    let script = |exchange: &str| {
        let job = "script step8 -N 2 --site tuolumne --dry-run --scaling weak --exchange";
        bootcamp(job).arg(exchange).ends(0).prints("step8-solver").prints("--scaling weak")
    };
    script("overlap").prints("MPICH_GPU_SUPPORT_ENABLED=1");
    script("nccl").never("MPICH_GPU_SUPPORT_ENABLED=1");
}
