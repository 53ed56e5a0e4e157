//! Site files, time limits, schedulers and visible-devices lists, in the forms that people type.

use causes::{Result, Status};
use machine::*;
use proptest::{prelude::*, test_runner::RngSeed};
use toolkits::{Env, Vendor};

fn site(text: &str) -> Result<Site> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lab.toml");
    std::fs::write(&file, text).unwrap();
    Site::find(&Env::default(), file.to_str()).map(Option::unwrap)
}

#[test]
fn a_site_file_may_be_typed_in_many_ways() {
    let clean = "version = 1\nscheduler = \"slurm\"\narch = \"sm_80\"\ngpus_per_node = 2\nmodules = [\"gcc\", \"cuda/12\"]\ntime = \"30\"\naccount = \"4711\"\n";
    let typed = "\u{feff}# Our lab\r\n\r\nscheduler='SLURM '\r\narch = 'SM_80'\r\ngpus-per-node = '2'\r\nmodules = 'gcc cuda/12'\r\ntime = 00:30:00\r\nbank = 4711\r\nversion = 1";
    assert_eq!(site(typed).unwrap(), site(clean).unwrap());
    assert_eq!(site(clean).unwrap().name, "lab");
}

#[test]
fn an_empty_value_counts_as_absent() {
    let job = site("account = ''\npartition = ' '\nreservation = ''").unwrap().job();
    assert_eq!(job, JobSettings::default());
}

#[test]
fn a_typo_names_its_line_and_key() {
    let cases = [
        ("name = 'a'\nmoduls = ['x']", "line 2: unknown field `moduls`"),
        ("\n\nbackend = 'rocm'", "line 3: `rocm` is not a backend"),
        ("gpus_per_node = 'four'", "gpus_per_node = 'four'"),
        ("account = class", "account = class"),
        ("[variables]\nA = '1'\n'B; rm' = '2'", "line 3: \"B; rm\" is not an environment variable"),
        ("[recognise]\nhost = 'x'", "line 2: unknown field `host`"),
        ("partition = \"a\\nb\"", "control character"),
        ("version = 2\nnew_key = 1", "is in format 2"),
        (&"#".repeat(300_000), "over the limit"),
    ];
    for (text, message) in cases {
        let failure = site(text).unwrap_err();
        assert!(failure.to_string().contains(message), "{failure}");
        assert_eq!(failure.status(), Status::Usage);
    }
}

#[test]
fn a_site_is_recognised_by_host_name_or_environment() {
    let recognised = |name, value| {
        Site::find(&Env::from_iter([(name, value)]), None).unwrap().map(|site| site.name)
    };
    assert_eq!(recognised("LCSCHEDCLUSTER", "dane").unwrap(), "dane");
    assert_eq!(recognised("LMOD_SYSTEM_NAME", "frontier").unwrap(), "frontier");
    assert_eq!(recognised("CLUSTER_NAME", "daint").unwrap(), "alps");
    let job = "308834.polaris-pbs-01.hsn.cm.polaris.alcf.anl.gov";
    assert_eq!(recognised("PBS_JOBID", job).unwrap(), "polaris");
    assert_eq!(recognised("LCSCHEDCLUSTER", "other"), None);
    let is_here = |marks: &str| site(marks).unwrap().is_here(&Env::default());
    assert_eq!(
        [
            is_here(""),
            is_here("recognise.hostnames = ['*']"),
            is_here("recognise.hostnames = 'no such*'")
        ],
        [None, Some(true), Some(false)]
    );
}

#[test]
fn both_schedulers_times_are_understood() {
    let times = [
        ("30", "00:30:00", "30m"),
        ("10:05", "00:10:05", "605s"),
        ("1.5H", "01:30:00", "90m"),
        ("1-2", "26:00:00", "1560m"),
        ("2 min", "00:02:00", "2m"),
    ];
    for (typed, slurm, flux) in times {
        let time: WallTime = typed.parse().unwrap();
        assert_eq!((time.for_slurm().as_str(), time.for_flux().as_str()), (slurm, flux));
    }
    for wrong in ["", "0", "-5", "1:2:3:4", "1:2-3", "soon", "1,5h", "9999999999d"] {
        assert!(wrong.parse::<WallTime>().is_err(), "{wrong}");
    }
}

#[test]
fn flux_inside_slurm_is_flux() {
    let place = |names: &[&str]| {
        Location::detect(
            &names.iter().map(|&name| (name, "1")).chain([("PATH", "/nonexistent")]).collect(),
        )
    };
    assert_eq!(place(&[]), Location::Workstation);
    assert_eq!(place(&["SLURM_JOB_ID"]), Location::Allocation(BatchSystem::Slurm));
    assert_eq!(place(&["SLURM_JOB_ID", "FLUX_URI"]), Location::Allocation(BatchSystem::Flux));
}

#[test]
fn pbs_and_lsf_are_told_by_their_jobs_and_their_commands() {
    let in_job =
        |names: &[&str]| Location::detect(&names.iter().map(|&name| (name, "1")).collect());
    assert_eq!(in_job(&["PBS_JOBID"]), Location::Allocation(BatchSystem::Pbs));
    assert_eq!(in_job(&["LSB_JOBID"]), Location::Allocation(BatchSystem::Lsf));
    assert_eq!(in_job(&["PBS_JOBID", "SLURM_JOB_ID"]), Location::Allocation(BatchSystem::Slurm));

    let with_command = |name: &str, variable: &str| {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("/bin/true", folder.path().join(name)).unwrap();
        let path = folder.path().to_str().unwrap();
        Location::detect(&Env::from_iter([
            ("PATH", path),
            ("PBS_CONF_FILE", "/none"),
            (variable, "1"),
        ]))
    };
    assert_eq!(with_command("qsub", "USER"), Location::LoginNode(BatchSystem::Pbs));
    assert_eq!(with_command("qsub", "SGE_ROOT"), Location::Workstation);
    assert_eq!(with_command("bsub", "USER"), Location::LoginNode(BatchSystem::Lsf));
}

#[test]
#[allow(deprecated)]
fn the_first_release_s_types_know_only_slurm_and_flux() {
    let place = |name| Place::detect(&Env::from_iter([(name, "1")]));
    assert_eq!(place("SLURM_JOB_ID"), Place::Allocation(Scheduler::Slurm));
    assert_eq!(place("PBS_JOBID"), Place::Workstation);
    assert_eq!(site("launcher = 'flux'").unwrap().scheduler, Some(Scheduler::Flux));
    let pbs = site("scheduler = 'PBS Pro'").unwrap();
    assert_eq!((pbs.scheduler, pbs.batch_system()), (None, Some(BatchSystem::Pbs)));
}

#[test]
fn a_loaded_module_version_is_preferred() {
    let env = Env::from_iter([("LOADEDMODULES", "rocm/7.0:rocmcc/6:cray-mpich")]);
    let wanted = ["rocm/6.4.3", "cray-mpich/9", "craype", "rocmcc"].map(String::from);
    assert_eq!(
        prefer_loaded_versions(&env, &wanted),
        ["rocm/7.0", "cray-mpich", "craype", "rocmcc/6"]
    );
}

#[test]
fn every_form_of_the_visible_devices_variables() {
    let lists = [
        ("", 0),
        ("-1", 0),
        ("2", 1),
        ("0, 3", 2),
        ("1,-1,2", 1),
        ("0,9", 1),
        ("NoDevFiles", 0),
        ("GPU-8932f937,MIG-c7384736", 2),
    ];
    for (list, count) in lists {
        assert_eq!(
            visible_gpus(&Env::from_iter([("CUDA_VISIBLE_DEVICES", list)]), Vendor::Nvidia, 4)
                .count,
            count,
            "{list}"
        );
    }
    let both = Env::from_iter([("ROCR_VISIBLE_DEVICES", "2,3"), ("HIP_VISIBLE_DEVICES", "1,2")]);
    assert_eq!(
        visible_gpus(&both, Vendor::Amd, 4),
        VisibleGpus { count: 1, limited_by: Some("HIP_VISIBLE_DEVICES=1,2".into()) }
    );
    assert_eq!(visible_gpus(&both, Vendor::Nvidia, 4).count, 4);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_time_is_refused_or_means_the_same_to_both_schedulers(text in "[0-9]{0,3}([:.-][0-9]{0,2}){0,3}[smhdé]?") {
        if let Ok(time) = text.parse::<WallTime>() {
            prop_assert_eq!(time.for_slurm().parse(), Ok(time));
            prop_assert_eq!(time.for_flux().parse(), Ok(time));
        }
    }

    #[test]
    fn a_damaged_site_file_is_read_or_names_a_line(at in 0..400_usize, junk in ".{1,3}") {
        let mut text = include_str!("../sites/tuolumne.toml").to_owned();
        text.insert_str(at.min(text.len()), &junk);
        if let Err(failure) = site(&text) {
            prop_assert!(failure.what().contains(", line ") || failure.what().contains("format"), "{}", failure);
        }
    }
}
