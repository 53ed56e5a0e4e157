//! Plans and batch scripts for other machines. The Flux lines follow flux-core 0.88's manual and
//! source, and the snapshots keep them so.

mod support;

use std::fs;

use support::*;

fn plan(arguments: &str) -> String {
    bootcamp(&format!("run --dry-run {arguments}")).ends(0).stderr
}

#[test]
fn shipped_sites() {
    let plans = [
        "5 --site tuolumne -N 2 -n 8",
        "3 --site Tuolumne --gpu-aware --account class --partition pdebug --time 00:10:00",
        "4 --site tuolumne",
        "2 --site tuolumne --no-modules --launcher-arg=--setopt=mpibind=verbose:1",
        "3 --site frontier --gpu-aware -n 16 --account abc123 --time 1.5h --job-arg=--qos=debug",
        "5 --site alice --arch sm_80 -n 2 --partition gpu-short --reservation class",
        "3 --site alice --arch sm_80 --gpu-aware -N 2 -n 4 --launcher mpirun",
        "5 --site dane -N 2",
    ];
    // Open MPI's flag for root depends on who runs the test.
    let text = plans
        .map(|arguments| {
            format!("# {arguments}\n{}", plan(arguments).replace(" --allow-run-as-root", ""))
        })
        .join("\n");
    insta::assert_snapshot!(text);
}

#[test]
fn batch_scripts() {
    let scripts = [
        "5 --site tuolumne -N 2 --account class --time 30",
        "3 --site frontier --gpu-aware -n 8 --job-arg=--qos --job-arg=debug",
    ];
    insta::assert_snapshot!(
        scripts.map(|arguments| bootcamp(&format!("script {arguments}")).ends(0).stdout).join("\n")
    );
}

/// Each was compared with the examples in its site's user guide.
#[test]
fn plans_and_scripts_of_more_sites() {
    let folder = tempfile::tempdir().unwrap();
    let of_file = ["pbs", "lsf"].map(|scheduler| {
        let file = folder.path().join(format!("{scheduler}.toml"));
        let keys = "backend = 'cuda'\narch = 'sm_80'\nmpi = 'mpich'\nrecognise.hostnames = 'none'";
        fs::write(&file, format!("scheduler = '{scheduler}'\n{keys}")).unwrap();
        file.display().to_string()
    });
    let flags = |site: &str| format!("3 --site {site} --gpu-aware -N 2 -c 4 --account class");
    let mut text = String::new();
    for site in ["lumi", "polaris", "delta", "alps"] {
        text += &format!("# {site}\n{}\n", plan(&flags(site)));
        text += &format!("{}\n", bootcamp(&format!("script {}", flags(site))).ends(0).stdout);
    }
    for site in of_file {
        text += &format!("{}\n", bootcamp(&format!("script {}", flags(&site))).ends(0).stdout);
    }
    // The launcher has this name only where Debian's MPICH is installed beside Open MPI.
    insta::assert_snapshot!(text.replace("mpirun.mpich", "mpirun"));
}

#[test]
fn what_a_site_cannot_do_is_refused() {
    let refuse = |arguments: &str, message| {
        bootcamp(&format!("run --dry-run {arguments}")).ends(2).says(message)
    };
    refuse("5 --site tuolumne -N 1 -n 8", "fix: -N 2, or -n 4");
    refuse("1 --site tuolumne -N 2 -n 5", "fix: -n 6");
    refuse("1 --site tuolumne --reservation class", "Flux has no reservations");
    refuse("1 --site tuolomne", "alice, alps, dane, delta, frontier, lumi, polaris, tuolumne");
    bootcamp("script 1 --site dane --account").arg("a\nrm x").ends(2).says("line break");
}

#[test]
fn a_flag_beats_the_config_file_and_that_beats_the_site() {
    let folder = tempfile::tempdir().unwrap();
    let site = "scheduler = 'slurm'\naccount = 'site'\npartition = 'site'\ntime = 5\n[variables]\nGREETING = \"it's $HOME\"\n[recognise]\nhostnames = 'no-such-host'\n";
    fs::write(folder.path().join("our lab.toml"), site).unwrap();
    fs::write(
        folder.path().join("config.toml"),
        "site = 'our lab.toml'\naccount = 4711\npartition = 'config'\n",
    )
    .unwrap();
    let with_config = |arguments: &str| {
        let mut command = bootcamp(arguments);
        command
            .env("BOOTCAMP_CONFIG", folder.path().join("config.toml"))
            .args(["--partition", "a \"b\"; c"])
            .ends(0)
    };
    with_config("run 1 --dry-run")
        .says("Site: our lab")
        .says(r#"--account=4711 '--partition=a "b"; c' --time=00:05:00"#);
    with_config("script 1")
        .prints(r#"#SBATCH --partition="a \"b\"; c""#)
        .prints(r#"export GREETING="it's "'$HOME'"#);
}

#[test]
fn mpirun_is_kept_from_cutting_the_list_of_opencl_drivers() {
    let with = |drivers| laptop("5 --dry-run").env("OCL_ICD_FILENAMES", drivers).ends(0);
    with("libpocl.so.2:libnvidia-opencl.so.1").says("$ HWLOC_COMPONENTS=-opencl ");
    with("libpocl.so.2").never("HWLOC");
}
