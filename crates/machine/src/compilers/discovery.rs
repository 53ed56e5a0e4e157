//! The compilers and wrappers on `PATH`, each once, and whose they are.

use std::{
    fs,
    path::{Path, PathBuf},
};

use toolkits::Env;

use crate::{parallel, version::version_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Cxx,
    C,
    Fortran,
}

/// In the table's order. Of two names for one compiler, the earlier is shown.
#[rustfmt::skip]
const NAMES: [(Language, &[&str]); 3] = [
    (Language::Cxx, &[
        "g++", "clang++", "c++", "CC", "crayCC", "icpx", "nvc++", "amdclang++", "hipcc", "nvcc",
        "mpicxx", "mpic++", "mpiCC", "mpig++", "mpiclang++", "mpicrayCC", "mpiamdclang++", "mpihipcc",
        "mpiicpx", "mpiicpc",
    ]),
    (Language::C, &[
        "gcc", "clang", "cc", "craycc", "icx", "nvc", "amdclang",
        "mpicc", "mpigcc", "mpiclang", "mpicraycc", "mpiamdclang", "mpiicx", "mpiicc",
    ]),
    (Language::Fortran, &[
        "gfortran", "flang", "ftn", "crayftn", "ifx", "nvfortran", "amdflang",
        "mpifort", "mpif90", "mpigfortran", "mpicrayftn", "mpiamdflang", "mpiifx", "mpiifort",
    ]),
];

/// A word of `--version`, and the family that it gives away. Those built on clang name it too.
const FAMILIES: [(&str, &str); 10] = [
    ("Cray clang", "Cray clang"),
    ("Cray", "Cray"),
    ("AMD clang", "AMD clang"),
    ("AMD flang", "AMD flang"),
    ("Intel", "Intel"),
    ("Cuda compilation tools", "NVIDIA nvcc"),
    ("NVIDIA", "NVIDIA HPC"),
    ("clang version", "LLVM"),
    ("flang", "LLVM"),
    ("Free Software Foundation", "GNU"),
];

#[derive(Clone, Debug)]
pub(super) struct Compiler {
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) aliases: Vec<String>,
    pub(super) language: Language,
    pub(super) family: String,
}

impl Language {
    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Cxx => "cpp",
            Self::C => "c",
            Self::Fortran => "f90",
        }
    }
}

/// Every program in every folder of `PATH` whose name is wanted, hidden by an earlier one or not.
pub(crate) fn programs_on_path(env: &Env, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let (mut seen, mut programs) = (Vec::new(), Vec::new());
    for dir in env.paths("PATH") {
        // On most systems /bin is /usr/bin.
        let real = fs::canonicalize(&dir).ok();
        if !seen.contains(&real) {
            let entries = fs::read_dir(&dir).into_iter().flatten().flatten();
            let named = entries.filter(|entry| entry.file_name().to_str().is_some_and(&wanted));
            let mut here: Vec<_> =
                named.filter_map(|entry| env.which(entry.path().to_str()?)).collect();
            here.sort();
            programs.extend(here);
            seen.push(real);
        }
    }
    programs
}

pub(super) fn compilers(env: &Env) -> Vec<Compiler> {
    let mut paths = programs_on_path(env, |name| known_as(name).is_some());
    paths.sort_by_key(|path| known_as(&file_name(path)).map(|(place, _)| place));

    let mut compilers: Vec<(Identity, Compiler)> = Vec::new();
    for (identity, compiler) in
        parallel::map(&paths, |path| identify(env, path)).into_iter().flatten()
    {
        match compilers.iter_mut().find(|known| known.0 == identity) {
            Some((_, known)) => known.aliases.push(compiler.name),
            None => compilers.push((identity, compiler)),
        }
    }
    compilers.into_iter().map(|(_, compiler)| compiler).collect()
}

/// One file may be several compilers, going by the name that it is called by.
#[derive(PartialEq)]
struct Identity {
    file: PathBuf,
    language: Language,
    family: String,
    wrapped: Option<String>,
}

fn identify(env: &Env, path: &Path) -> Option<(Identity, Compiler)> {
    let name = file_name(path);
    let (_, language) = known_as(&name)?;
    let family = family(&env.output(path, &["--version"]).unwrap_or_default());
    let wrapped = name.starts_with("mpi").then(|| env.output(path, &["-show"])).flatten();
    let identity =
        Identity { file: fs::canonicalize(path).ok()?, language, family: family.clone(), wrapped };
    let is_first = env.which(&name).is_some_and(|first| first == path);
    let name = if is_first { name } else { path.display().to_string() };
    Some((identity, Compiler { name, path: path.into(), aliases: Vec::new(), language, family }))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A name's place in [`NAMES`], and its language. Debian adds a version or an MPI: `g++-12`, `mpicc.mpich`.
fn known_as(name: &str) -> Option<(usize, Language)> {
    let stem = match (name.split_once('-'), name.split_once('.')) {
        (Some((stem, version)), _) if version.starts_with(|c: char| c.is_ascii_digit()) => stem,
        (_, Some((stem, _))) if stem.starts_with("mpi") => stem,
        _ => name,
    };
    let names =
        NAMES.iter().flat_map(|(language, names)| names.iter().map(|name| (*name, *language)));
    names.enumerate().find(|(_, known)| known.0 == stem).map(|(place, known)| (place, known.1))
}

fn family(banner: &str) -> String {
    let Some((sign, family)) = FAMILIES.iter().find(|(sign, _)| banner.contains(sign)) else {
        return "unknown".into();
    };
    // hipcc prints HIP's version first, and then its compiler's.
    let line = banner.lines().find(|line| line.contains(sign)).unwrap_or_default();
    let version = [line, banner].map(version_in).into_iter().find(|found| !found.is_empty());
    match version {
        Some(version) => format!("{family} {}.{}", version[0], version[1]),
        None => (*family).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiler_is_told_from_the_tools_that_are_named_after_it() {
        let languages = ["g++-12", "mpicc.mpich", "ftn"].map(|name| known_as(name).unwrap().1);
        assert_eq!(languages, [Language::Cxx, Language::C, Language::Fortran]);
        assert_eq!(
            ["gcc-ar-12", "clang-format", "hipcc.pl", "nvcc.profile"].map(known_as),
            [None; 4]
        );
    }

    #[test]
    fn a_family_built_on_clang_keeps_its_own_name_and_version() {
        assert_eq!(family("HIP version: 6.4.43484\nAMD clang version 19.0.0git"), "AMD clang 19.0");
        assert_eq!(family("Cray clang version 20.0.0\nTarget: x86_64"), "Cray clang 20.0");
        assert_eq!(family("cc (GCC) 13.3.1\nCopyright Free Software Foundation"), "GNU 13.3");
        assert_eq!(family(""), "unknown");
    }
}
