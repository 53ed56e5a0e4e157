//! Finds the compilers and wrappers on `PATH`, identifies each, and merges aliases.

use std::{
    fs,
    path::{Path, PathBuf},
};

use files::name_of;
use toolkits::Env;

use crate::{parallel, version::version_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Cxx,
    C,
    Fortran,
}

/// The names to look for, in the table's order. A compiler with two names gets the earlier one.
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

/// Text to look for in `--version`, and the compiler family that it identifies. Compilers based on
/// clang also print "clang version", so they come first.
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

/// Every program on `PATH` with a wanted name, including those that an earlier folder shadows.
pub(crate) fn programs_on_path(env: &Env, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let (mut seen, mut programs) = (Vec::new(), Vec::new());
    for dir in env.paths("PATH") {
        // On most systems /bin is /usr/bin.
        let real = fs::canonicalize(&dir).ok();
        if !seen.contains(&real) {
            let entries = files::entries(&dir).unwrap_or_default();
            let named = entries.iter().filter(|path| wanted(&name_of(path)));
            programs.extend(named.filter_map(|path| env.which(path.to_str()?)));
            seen.push(real);
        }
    }
    programs
}

pub(super) fn compilers(env: &Env) -> Vec<Compiler> {
    let mut paths = programs_on_path(env, |name| look_up(name).is_some());
    paths.sort_by_key(|path| look_up(&name_of(path)).map(|(index, _)| index));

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

/// What makes two names the same compiler. The file alone does not: `clang` and `opal_wrapper` act
/// as different compilers depending on the name that they are run under.
#[derive(PartialEq)]
struct Identity {
    file: PathBuf,
    language: Language,
    family: String,
    wrapped: Option<String>,
}

fn identify(env: &Env, path: &Path) -> Option<(Identity, Compiler)> {
    let name = name_of(path);
    let (_, language) = look_up(&name)?;
    let family = family(&env.output(path, &["--version"]).unwrap_or_default());
    let wrapped = name.starts_with("mpi").then(|| env.output(path, &["-show"])).flatten();
    let identity =
        Identity { file: fs::canonicalize(path).ok()?, language, family: family.clone(), wrapped };
    let is_first = env.which(&name).is_some_and(|first| first == path);
    let name = if is_first { name } else { path.display().to_string() };
    Some((identity, Compiler { name, path: path.into(), aliases: Vec::new(), language, family }))
}

/// A name's index in [`NAMES`], and its language. Debian's suffixes for a version or an MPI, as in
/// `g++-12` and `mpicc.mpich`, are ignored.
fn look_up(name: &str) -> Option<(usize, Language)> {
    let stem = match (name.split_once('-'), name.split_once('.')) {
        (Some((stem, version)), _) if version.starts_with(|c: char| c.is_ascii_digit()) => stem,
        (_, Some((stem, _))) if stem.starts_with("mpi") => stem,
        _ => name,
    };
    let names =
        NAMES.iter().flat_map(|(language, names)| names.iter().map(|name| (*name, *language)));
    names.enumerate().find(|(_, known)| known.0 == stem).map(|(index, known)| (index, known.1))
}

fn family(banner: &str) -> String {
    let Some((marker, family)) = FAMILIES.iter().find(|(marker, _)| banner.contains(marker)) else {
        return "unknown".into();
    };
    // hipcc prints HIP's version first, and then its compiler's.
    let line = banner.lines().find(|line| line.contains(marker)).unwrap_or_default();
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
    fn tools_named_after_a_compiler_are_not_compilers() {
        let languages = ["g++-12", "mpicc.mpich", "ftn"].map(|name| look_up(name).unwrap().1);
        assert_eq!(languages, [Language::Cxx, Language::C, Language::Fortran]);
        assert_eq!(
            ["gcc-ar-12", "clang-format", "hipcc.pl", "nvcc.profile"].map(look_up),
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
