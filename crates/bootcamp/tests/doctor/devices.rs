use serde_json::json;

use crate::rig::{Rig, assert_has, text};

#[test]
fn a_gpu_is_described_in_full() {
    let said = Rig::with_cuda().run("devices");
    let row = said.stdout.lines().nth(2).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(row, "cuda 1 Stand-in H100 GPU 80 GiB 132 sm_90 0000:1b:00.0");
}

#[test]
fn a_step_takes_each_opencl_id_for_the_same_device() {
    let _turn = crate::support::turn();
    let mut rig = Rig::new();
    rig.env.set("POCL_DEVICES", "basic pthread");
    let devices = rig.run("devices --json").devices("opencl");
    assert!(devices.as_array().unwrap().len() >= 2, "{devices}");
    for device in devices.as_array().unwrap() {
        let (id, name) = (text(&device["id"]), text(&device["name"]));
        let said = rig.run(&format!("run step3 -n 1 --launcher local --device {id}"));
        assert_has(&(said.stdout + &said.stderr), &format!(" {id} ({name})"));
    }
}

#[test]
fn a_crashing_driver_hides_no_other_backend() {
    let mut rig = Rig::with_cuda();
    rig.env.set("STAND_IN", "crash");
    let said = rig.run("devices --json");
    assert_has(
        text(&said.entry("backends", &[("backend", "cuda")])["reason"]),
        "crashed in cuInit",
    );
    assert_eq!((said.devices("opencl")[0]["id"].is_string(), said.status), (true, 1));
}

#[test]
fn alike_ranks_fold_however_much_each_has_to_say() {
    let mut rig = Rig::with_cuda();
    rig.env.set("STAND_IN_DEVICES", "64");
    let groups = rig.run("devices --json -n 4 --launcher local").json()["groups"].clone();
    assert_eq!(groups[0]["ranks"], json!([0, 1, 2, 3]));
    assert_eq!(groups[0]["backends"][0]["devices"][63]["id"], "63");
}

#[test]
fn ranks_that_are_bound_apart_are_shown_apart() {
    let rig = Rig::with_cuda();
    let bind = rig.script(
        "bind",
        r#"CUDA_VISIBLE_DEVICES=$((${OMPI_COMM_WORLD_RANK:-$PMI_RANK} / 2)) exec "$@""#,
    );
    let said = rig.run(&format!("devices -n 3 --launcher local --launcher-arg {}", bind.display()));
    let [first, second] = said.stdout.split("\n\n").collect::<Vec<_>>()[..] else {
        panic!("{}", said.stderr)
    };
    for (group, parts) in
        [(first, ["Ranks 0-1 on ", "0000:1a:"]), (second, ["Rank 2 on ", "0000:1b:"])]
    {
        parts.iter().for_each(|part| assert_has(group, part));
    }
    assert_has(second, "CUDA_VISIBLE_DEVICES=1");
}
