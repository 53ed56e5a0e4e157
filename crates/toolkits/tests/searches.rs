//! The searches, run on stand-in installations.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
};

use causes::Cause;
use proptest::{prelude::*, test_runner::RngSeed};
use toolkits::*;

fn write(path: impl AsRef<Path>, text: &str) {
    let path = path.as_ref();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// All cases share one test. In parallel tests, another thread's forked child could still hold a
/// script open for writing, and running it would fail with ETXTBSY.
#[test]
fn an_mpi_is_identified_by_its_header_and_gets_its_own_launcher() {
    let prefix = tempfile::tempdir().unwrap();
    let (root, bin) = (prefix.path(), prefix.path().join("bin"));
    write(
        bin.join("mpicc.ours"),
        &format!(
            "#!/bin/sh\necho 'gcc -I\"{}/my include\" -L/some/lib -lmpi_ours'",
            root.display()
        ),
    );
    symlink("mpicc.ours", bin.join("mpicc")).unwrap();
    write(bin.join("mpirun"), "#!/bin/sh\necho 'mpirun (Open MPI) 5.0.1'");
    write(bin.join("mpiexec.ours"), "");
    let env = Env::from_iter([("PATH", &bin)]);

    let headers = [
        (
            "#define OMPI_MAJOR_VERSION 5\n#define OMPI_MINOR_VERSION 0\n#define OMPI_RELEASE_VERSION 8",
            MpiKind::OpenMpi,
            "5.0.8",
        ),
        ("#define MPICH_VERSION \"4.2.1\"", MpiKind::Mpich, "4.2.1"),
        (
            "#define MPICH_VERSION \"3.4a2\"\n#  define CRAY_MPICH_VERSION 8.1.28",
            MpiKind::CrayMpich,
            "8.1.28",
        ),
        (
            "#define MPICH_VERSION \"3.2\"\n#define MVAPICH2_VERSION \"2.3.7\"",
            MpiKind::Mvapich,
            "2.3.7",
        ),
        (
            "#define MPICH_VERSION \"3.4\"\n#define I_MPI_VERSION \"2021.11.0\"",
            MpiKind::IntelMpi,
            "2021.11.0",
        ),
        ("", MpiKind::Other, "unknown"),
    ];
    for (header, kind, version) in headers {
        write(root.join("my include/mpi.h"), header);
        let mpi = Mpi::find(&env).unwrap();
        assert_eq!((mpi.kind, mpi.version.as_str()), (kind, version));
        assert_eq!(mpi.launcher(&env), Some(bin.join("mpiexec.ours")));
        assert_eq!(kind.to_string().parse::<MpiKind>().unwrap_or(MpiKind::Other), kind);
    }
    assert_eq!(launcher_on_path(&env, MpiKind::OpenMpi), Some(bin.join("mpirun")));
    assert_eq!(launcher_on_path(&env, MpiKind::Mpich), None);
}

#[test]
fn a_running_mpi_is_identified_by_its_version_string() {
    let banners = [
        ("Open MPI v4.1.4, package: Debian OpenMPI", MpiKind::OpenMpi),
        ("MPICH Version:\t4.0.2\nMPICH Release date:", MpiKind::Mpich),
        ("MPI VERSION    : CRAY MPICH version 8.1.28.29 (ANL base 3.4a2)", MpiKind::CrayMpich),
        ("MVAPICH2 Version      :\t2.3.7", MpiKind::Mvapich),
        ("Intel(R) MPI Library 2021.11 for Linux* OS", MpiKind::IntelMpi),
    ];
    for (banner, kind) in banners {
        assert_eq!(MpiKind::of_banner(banner), kind);
    }
}

#[test]
fn cuda_home_wins_and_a_wrong_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (name, version) in [("old", 12040), ("new", 13000)] {
        write(root.join(name).join("bin/nvcc"), "");
        write(root.join(name).join("include/cuda.h"), &format!("#define CUDA_VERSION {version}"));
        write(root.join(name).join("lib64/libcudart.so"), "");
    }
    let mut env = Env::from_iter([("PATH", root.join("old/bin"))]);
    assert_eq!(Cuda::find(&env).unwrap().version, "12.4");
    env.set("CUDA_HOME", root.join("new"));
    assert_eq!(Cuda::find(&env).unwrap().lib_dir, root.join("new/lib64"));
    env.set("CUDA_HOME", root.join("gone"));
    assert_eq!(Cuda::find(&env).unwrap_err().cause(), Some(Cause::GpuCompilerNotFound));
}

#[test]
fn rocm_is_found_above_its_compiler() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    write(
        root.join("include/hip/hip_version.h"),
        "#define HIP_VERSION_MAJOR 6\n#define HIP_VERSION_MINOR 4",
    );
    write(root.join("llvm/bin/amdclang++"), "");
    let env = Env::from_iter([("PATH", root.join("llvm/bin"))]);
    let rocm = Rocm::find(&env).unwrap();
    assert_eq!((&rocm.root, rocm.version.as_str()), (&root, "6.4"));
    assert!(rocm.compiler(&env).unwrap().path.ends_with("amdclang++"));
}

#[test]
fn gtl_flags_are_split_as_a_shell_would() {
    let mpi = Mpi {
        kind: MpiKind::CrayMpich,
        version: "8.1.28".into(),
        found_by: "CRAY_MPICH_DIR".into(),
        wrapper: None,
        header: "mpi.h".into(),
        lib_dirs: Vec::new(),
        libs: Vec::new(),
    };
    let find = |dir_flags| {
        let [dir, libs] = Gtl::variables("gfx942");
        let env = Env::from_iter([(dir, dir_flags), (libs, "-lmpi_gtl_hsa")]);
        Gtl::find(&env, &mpi, &"gfx942".parse().unwrap())
    };
    for quoted in ["-L'/my gtl'", r#""-L/my gtl""#, r"-L/my\ gtl"] {
        assert_eq!(find(quoted).unwrap().dirs, [Path::new("/my gtl")]);
    }
    assert!(find("-L'/my gtl").unwrap_err().what().contains("unclosed quote"));
}

#[test]
fn architectures_become_flags() {
    let flags = |list: &str| list.parse::<Archs>().map(|archs| archs.compiler_flags().join(" "));
    assert_eq!(
        flags("SM_90a; compute_80,sm_90a").unwrap(),
        "-gencode=arch=compute_90a,code=sm_90a -gencode=arch=compute_80,code=compute_80"
    );
    assert_eq!(
        flags("gfx90a:xnack+ gfx11-generic").unwrap(),
        "--offload-arch=gfx90a:xnack+ --offload-arch=gfx11-generic"
    );
    for wrong in ["", "90", "sm_", "gfx", "gfx942:xnack", "sm_90,gfx942", "native", "gfx942$(x)"] {
        assert!(flags(wrong).is_err(), "{wrong}");
    }
    let cray = |target| {
        Archs::of_cray_target(&Env::from_iter([("CRAY_ACCEL_TARGET", target)]))
            .map(|archs| archs.to_string())
    };
    assert_eq!(
        [cray("amd_gfx90a"), cray("nvidia80"), cray("host")],
        [Some("gfx90a".into()), Some("sm_80".into()), None]
    );
    assert_eq!(Gtl::variables("gfx942:xnack+")[0], "PE_MPICH_GTL_DIR_amd_gfx942");
    assert_eq!(Gtl::variables("sm_90a")[1], "PE_MPICH_GTL_LIBS_nvidia90");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_list_of_architectures_is_refused_or_survives_printing(text in "((sm_|gfx|compute_|.)[0-9af]{0,3}(:xnack[+-])?[,; ]?){0,3}") {
        if let Ok(archs) = text.parse::<Archs>() {
            prop_assert_eq!(archs.to_string().parse(), Ok(archs));
        }
    }
}

#[test]
fn bindgen_gets_the_clang_that_belongs_to_the_chosen_libclang() {
    let llvm = tempfile::tempdir().unwrap();
    write(llvm.path().join("lib/libclang.so.19"), "");
    let env = Env::from_iter([("LIBCLANG_PATH", llvm.path().join("lib"))]);
    assert_eq!(bindgen_variables(&env).unwrap(), []);
    write(llvm.path().join("bin/clang"), "");
    assert_eq!(bindgen_variables(&env).unwrap(), [("CLANG_PATH", llvm.path().join("bin/clang"))]);
}
