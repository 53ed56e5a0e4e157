use std::os::unix::fs::symlink;

use toolkits::Mpi;

use crate::rig::{Rig, assert_has};

#[test]
fn the_table_comes_from_what_each_compiler_really_does() {
    let mut rig = Rig::new();
    let mpicc = Mpi::find(&rig.env).unwrap().wrapper.unwrap();
    let gtl = rig.library("cc", "icd.c", "libmpi_gtl_hsa.so.0", &[]);
    // The compilers keep the real PATH, and the doctor sees only these.
    let real = format!("PATH='{}'; export PATH;", rig.env.get("PATH").unwrap());
    rig.script("bin/gcc", &format!(r#"{real} exec cc "$@""#));
    symlink("gcc", rig.path("bin/cc")).unwrap();
    rig.script("bin/mpicc", &format!(r#"{real} exec {} "$@""#, mpicc.display()));
    let adds_gtl =
        format!(r#"{real} exec {} "$@" -Wl,--no-as-needed {}"#, mpicc.display(), gtl.display());
    rig.script("bin/mpicraycc", &adds_gtl);
    rig.script("bin/icx", "echo 'error: no licence' >&2; exit 1");
    rig.env.set("PATH", rig.path("bin"));

    let said = rig.run("doctor --compilers --json");
    let row = |name: &str| said.entry("compilers", &[("name", name)]);
    let answers =
        |name| ["links_mpi", "adds_gtl"].map(|column| row(name)[column]["answer"].clone());
    assert_eq!(answers("gcc"), ["no", "not_tried"]);
    assert_eq!(answers("mpicc"), ["yes", "no"]);
    assert_eq!(answers("mpicraycc"), ["yes", "yes"]);
    assert_eq!(row("gcc")["aliases"][0], "cc");
    assert_has(&rig.run("doctor --compilers").stdout, "icx builds nothing: error: no licence");
}
