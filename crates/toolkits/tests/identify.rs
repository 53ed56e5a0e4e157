//! Each sign that identifies an MPI, alone, in a stand-in installation.

use std::{fs, path::Path};

use tempfile::TempDir;
use toolkits::{Env, Mpi, MpiKind};

const MPICH_HEADER: (&str, &str) = ("include/mpi.h", "#define MPICH_VERSION \"3.4a2\"");

/// A prefix with these files, and a pkg-config file that links `-l{library}`.
fn install(library: &str, files: &[(&str, &str)]) -> TempDir {
    let prefix = tempfile::tempdir().unwrap();
    let root = prefix.path().display();
    let package = format!(
        "Name: mpi\nDescription: A stand-in\nVersion: 1\n\
         Cflags: -I{root}/include\nLibs: -L{root}/lib -l{library}\n"
    );
    for (name, text) in [("lib/pkgconfig/mpich.pc", package.as_str())].iter().chain(files) {
        let path = prefix.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    prefix
}

fn identify(prefix: &TempDir, variables: &[(&str, &str)]) -> String {
    let mut env = Env::from_iter(variables.iter().copied());
    env.set("PATH", std::env::var_os("PATH").unwrap());
    env.set("CRAY_MPICH_DIR", prefix.path());
    let mpi = Mpi::find(&env).unwrap();
    format!("{} {}", mpi.kind, mpi.version)
}

#[test]
fn cray_mpich_is_known_by_the_header_beside_mpi_h() {
    let version = ("include/cray_version.h", "#define CRAY_MPICH_VERSION 9.0.1.498");
    assert_eq!(identify(&install("mpi", &[MPICH_HEADER, version]), &[]), "Cray MPICH 9.0.1.498");
}

#[test]
fn cray_mpich_is_known_by_the_name_of_its_library() {
    let prefix = install("mpi_gnu_123", &[MPICH_HEADER, ("lib/libmpi_gnu_123.so", "")]);
    assert_eq!(identify(&prefix, &[]), "Cray MPICH unknown");
}

#[test]
fn cray_mpich_is_known_by_its_module_but_another_mpi_beside_the_module_is_not() {
    let [cray, other] = [(); 2].map(|()| install("mpi", &[MPICH_HEADER]));
    let root = cray.path().to_str().unwrap();
    let module = [("CRAY_MPICH_ROOTDIR", root), ("CRAY_MPICH_VERSION", "8.1.32")];
    assert_eq!(identify(&cray, &module), "Cray MPICH 8.1.32");
    assert_eq!(identify(&other, &module), "MPICH 3.4a2");
}

#[test]
fn mvapich_4_is_known_by_its_pkg_config_file() {
    let header = ("include/mpi.h", "#define MPICH_VERSION \"4.1\"");
    let prefix = install("mpi", &[header, ("lib/pkgconfig/mvapich.pc", "")]);
    assert_eq!(identify(&prefix, &[]), "MVAPICH 4.1");
}

#[test]
fn the_library_decides_if_the_header_names_no_mpi() {
    let prefix = install("mpi", &[("include/mpi.h", ""), ("lib/libmpi.so", "\0Open MPI v5.0\0")]);
    assert_eq!(identify(&prefix, &[]), "Open MPI unknown");
}

#[test]
fn a_library_is_known_by_its_version_string_before_its_name() {
    let prefix = install("mpi", &[("lib/libmpi.so.12", "MPICH Version\0MVAPICH2 Version")]);
    assert_eq!(MpiKind::of_library(&prefix.path().join("lib/libmpi.so.12")), MpiKind::Mvapich);
}

#[test]
fn a_missing_library_is_known_by_its_name() {
    let names = [
        ("libmpi_cray.so.12", MpiKind::CrayMpich),
        ("libmpich_gnu_82.so.3", MpiKind::CrayMpich),
        ("libmpi.so.40", MpiKind::OpenMpi),
        ("libmpi.so.12", MpiKind::Mpich),
        ("libmpi_abi.so.1", MpiKind::Other),
    ];
    for (name, kind) in names {
        assert_eq!(MpiKind::of_library(&Path::new("/missing").join(name)), kind, "{name}");
    }
}
