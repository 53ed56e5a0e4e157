use crate::rig::{Rig, Said, assert_has};

#[test]
fn a_laptop_can_run_every_step() {
    let said = Rig::new().run("doctor --json --backend opencl --launcher local");
    assert_eq!((said.runnable(), said.status), (vec![0, 1, 2, 3, 4, 5], 0), "{}", said.stdout);
    assert_has(&said.check("OpenCL", "driver"), "found: ");
}

#[test]
fn it_works_where_nothing_builds_and_every_lack_has_a_fix() {
    let mut rig = Rig::new();
    for variable in ["PATH", "LIBCLANG_PATH", "OCL_ICD_VENDORS", "MPICC"] {
        rig.env.set(variable, rig.folder("empty"));
    }
    let said = rig.run("doctor --json --backend opencl");
    assert_eq!((said.runnable(), said.status), (vec![], 1));
    for cause in ["libclang-missing", "mpi-not-found-by-build", "opencl-no-platform"] {
        assert_eq!(said.entry("findings", &[("cause", cause)])["state"], "problem");
    }
    for check in said.json()["checks"].as_array().unwrap() {
        assert_eq!(check["state"] == "found", check["fixes"][0].is_null(), "{check}");
    }
}

#[test]
fn a_lack_stops_only_the_steps_that_have_that_need() {
    let mut rig = Rig::new();
    rig.env.set("LIBCLANG_PATH", rig.folder("empty"));
    let said = rig.run("doctor --json --backend opencl --launcher local");
    assert_eq!(said.runnable(), [0, 2, 4]);
    assert_eq!(said.entry("steps", &[("name", "step7")])["reason"], "found no libclang");
}

#[test]
fn a_site_whose_modules_do_not_load_is_still_examined() {
    let rig = Rig::new();
    let site = rig.write("site.toml", "modules = 'no-such-module'");
    let said = rig.run(&format!("doctor --json --site {}", site.display()));
    assert_has(&said.check("Site", "modules"), "no-such-module");
    assert_has(&said.check("Build tools", "Rust"), "found: rustc");
    assert_eq!(said.status, 1);
}

#[test]
fn the_report_holds_only_the_variables_that_matter() {
    let mut rig = Rig::new();
    for name in ["API_TOKEN", "SLURM_JWT", "OMPI_MCA_orte_precondition_transports"] {
        rig.env.set(name, "s3cret");
    }
    rig.env.set("ROCR_VISIBLE_DEVICES", "2,3");
    let report = rig.run("doctor --report").stdout;
    assert_has(&report, "\nROCR_VISIBLE_DEVICES=2,3\n");
    assert_has(&report, "\nopencl ");
    assert!(!report.contains("s3cret") && !report.contains('\x1b'), "{report}");
}

#[test]
fn wrong_usage_names_its_fix() {
    let mut rig = Rig::new();
    for arguments in
        ["doctor -n 2", "doctor --prove -n 1", "devices --dry-run", "devices -n 1 -N 2", "probe x"]
    {
        let said = rig.run(arguments);
        assert_eq!(
            (said.status, said.stderr.contains("fix: ")),
            (2, true),
            "{arguments}: {}",
            said.stderr
        );
    }
    rig.env.set("BOOTCAMP_PROBE_TIMEOUT", "soon");
    assert_has(&rig.run("doctor").stderr, "`soon` is not a valid BOOTCAMP_PROBE_TIMEOUT");
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    for arguments in ["doctor --backend opencl --launcher local", "devices"] {
        let (rig, (reader, writer)) = (Rig::new(), std::io::pipe().unwrap());
        drop(reader);
        let mut command = rig.command(arguments);
        command.stdout(writer);
        let said = Said::by(command);
        assert_eq!(said.status, 0, "{}", said.stderr);
    }
}
