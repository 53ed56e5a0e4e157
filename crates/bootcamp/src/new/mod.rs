//! The verb `new`, which starts a project from `templates/`. That folder's README has the layout.

mod crates;
mod name;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use causes::{Failure, Result, command_name};
use clap::{Args, ValueEnum};
use contents::File;
use runner::quote;

use crate::{course_files, new_folder::NewFolder, note};

/// The contents of files, by their relative paths.
type Tree = BTreeMap<PathBuf, Vec<u8>>;

/// Template files that are stored under another name, and the names that a project has for them.
const RENAMED: [(&str, &str); 2] = [("Cargo.toml.in", "Cargo.toml"), ("gitignore", ".gitignore")];

#[derive(Args)]
pub(crate) struct New {
    /// A new or empty folder. The program is named after it
    dir: PathBuf,
    /// The project's language
    #[arg(long, value_enum, ignore_case = true, default_value_t = Language::Rust)]
    lang: Language,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Language {
    /// MPI with OpenCL, CUDA or HIP, built by Cargo
    Rust,
    /// MPI alone, built by CMake
    C,
    /// MPI with OpenCL, built by CMake
    #[value(alias = "c++")]
    Cpp,
    /// MPI with HIP, built by CMake
    Hip,
    /// MPI with CUDA, built by CMake
    Cuda,
    /// MPI alone, built by CMake
    Fortran,
}

impl Language {
    /// The folders of `templates/` that make up its project.
    fn layers(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["common", "rust"],
            Self::C => &["common", "c-headers", "c", "cmake"],
            Self::Cpp => &["common", "c-headers", "cpp", "cmake"],
            Self::Hip => &["common", "c-headers", "hip", "gpu-host", "cmake"],
            Self::Cuda => &["common", "c-headers", "cuda", "gpu-host", "cmake"],
            Self::Fortran => &["common", "fortran", "cmake"],
        }
    }
}

impl New {
    pub(crate) fn write_project(self) -> Result {
        let course: Tree =
            course_files::read()?.into_iter().map(|file| (file.path, file.bytes)).collect();
        let folder = NewFolder::check(&self.dir)?;
        name::check_path(&folder.absolute, self.lang)?;
        let packages =
            if self.lang == Language::Rust { crates::locked_names(&course)? } else { vec![] };
        let name = name::of_project(&folder.absolute, &packages);

        let mut project = fill_in_templates(&course, self.lang, &name)?;
        match self.lang {
            Language::Rust => crates::copy_dependencies(&course, &mut project, &name)?,
            Language::Hip | Language::Cuda => {
                let gtl = file(&course, "step7-build/cmake/gtl.cmake")?;
                project.insert("cmake/gtl.cmake".into(), gtl.into());
            }
            Language::C | Language::Cpp | Language::Fortran => {}
        }
        let to_file = |(path, bytes)| File { path, executable: false, bytes };
        folder.fill(&project.into_iter().map(to_file).collect::<Vec<_>>())?;
        self.print_next_steps(&name);
        Ok(())
    }

    fn print_next_steps(&self, name: &str) {
        // Without `./`, `run` would take a folder called `3` for a step, and `-x` for a flag.
        let dir: PathBuf = Path::new(".").join(&self.dir).components().collect();
        let arch = match self.lang {
            Language::Hip => "    # With no GPU here, name one: --arch gfx942",
            Language::Cuda => "    # With no GPU here, name one: --arch sm_90",
            _ => "",
        };
        note(format_args!(
            "Wrote the project {name}. {} says how to build it by hand and change it. Try it now:\n  {} run {} -n 2{arch}",
            dir.join("README.md").display(),
            command_name(),
            quote(&dir.to_string_lossy()),
        ));
    }
}

/// Files with the same path in several layers are joined, which is how each README is made.
fn fill_in_templates(course: &Tree, language: Language, name: &str) -> Result<Tree> {
    let mut project = Tree::new();
    for layer in language.layers() {
        for (path, bytes) in folder(course, &Path::new("templates").join(layer))? {
            let renamed = RENAMED.iter().find(|(stored, _)| path == Path::new(stored));
            let path = renamed.map_or(path, |(_, real)| Path::new(real));
            let text = String::from_utf8_lossy(bytes).replace("@NAME@", name);
            project.entry(path.into()).or_default().extend(text.bytes());
        }
    }
    Ok(project)
}

fn file(course: &Tree, path: impl AsRef<Path>) -> Result<&[u8]> {
    course.get(path.as_ref()).map(Vec::as_slice).ok_or_else(|| missing(path.as_ref()))
}

/// The files below one of the course's folders, with their paths relative to it.
fn folder<'a>(course: &'a Tree, folder: &Path) -> Result<Vec<(&'a Path, &'a [u8])>> {
    let files: Vec<_> = course
        .iter()
        .filter_map(|(path, bytes)| Some((path.strip_prefix(folder).ok()?, bytes.as_slice())))
        .collect();
    if files.is_empty() { Err(missing(folder)) } else { Ok(files) }
}

fn missing(path: &Path) -> Failure {
    Failure::usage(format!("this copy of the course has no {}", path.display()))
        .fix("restore it, or use a newer copy of the course")
}
