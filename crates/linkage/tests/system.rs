//! This machine's own programs and libraries, compared with `ldd`.

mod fixture;

use std::{
    collections::BTreeSet,
    env, fs,
    io::Read,
    path::{Path, PathBuf},
    process::Command,
};

use causes::Cause;
use fixture::{Fixture, resolved_paths, resolved_paths_in_trace};
use linkage::{Gpus, Inspector, Style};
use toolkits::Env;

fn elf_files(folder: &Path, depth: usize, found: &mut BTreeSet<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        let mut magic = [0; 4];
        if kind.is_dir() && depth > 0 {
            elf_files(&path, depth - 1, found);
        } else if kind.is_file()
            && fs::File::open(&path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && &magic == b"\x7fELF"
        {
            found.insert(path.canonicalize().unwrap());
        }
    }
}

/// Set `LINKAGE_DEPTH=9` to include subfolders.
#[test]
fn every_file_agrees_with_ldd_and_has_no_false_finding() {
    let depth = env::var("LINKAGE_DEPTH").map_or(0, |depth| depth.parse().unwrap());
    let multiarch = format!("lib/{}-linux-gnu", env::consts::ARCH);
    let mut files = BTreeSet::new();
    for folder in ["bin", "sbin", "libexec", "lib", "lib32", "lib64", &multiarch] {
        elf_files(&Path::new("/usr").join(folder), depth, &mut files);
    }

    let mut inspector = Inspector::new(Env::default());
    let mut compared = 0;
    for file in files {
        let mut ldd = Command::new("ldd");
        let ldd = ldd
            .arg(&file)
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("LD_PRELOAD")
            .env("LC_ALL", "C");
        let ldd = ldd.output().unwrap();
        if !ldd.status.success() {
            continue;
        }
        let ldd_output = String::from_utf8_lossy(&[ldd.stdout, ldd.stderr].concat()).into_owned();
        let report = inspector.inspect(&file).unwrap();
        assert_eq!(
            resolved_paths(&report),
            resolved_paths_in_trace(&ldd_output),
            "{}",
            file.display()
        );
        assert_eq!(report.damage(), None);
        for finding in report.findings(&Gpus::NONE) {
            let ldd_agrees = match finding.cause().unwrap() {
                Cause::SharedLibraryNotFound | Cause::CudaDriverLibraryMissing => {
                    ldd_output.contains("=> not found")
                }
                Cause::SymbolVersionTooOld => ldd_output.contains("' not found (required by"),
                _ => false,
            };
            assert!(ldd_agrees, "{}: {finding}", file.display());
        }
        compared += 1;
    }
    println!("compared {compared} files");
    assert!(compared > 100);
}

#[test]
fn the_tree_of_a_real_mpi_program_shows_mpi_and_hides_libc() {
    let fixture = Fixture::new();
    fixture.write("mpi.c", "#include <mpi.h>\nint main(void) { return MPI_Init(0, 0); }");
    fixture.sh("mpicc mpi.c -o app");
    fixture.assert_healthy();
    let report = fixture.checked("app");
    let folded = report.tree(Style::default());
    assert!(folded.contains("[MPI] libmpi") && !folded.contains("libc.so.6"), "{folded}");
    let unfolded = report.tree(Style { unfold: true, ..Style::default() });
    assert_eq!(unfolded.lines().count(), 1 + report.libraries().len());
}
