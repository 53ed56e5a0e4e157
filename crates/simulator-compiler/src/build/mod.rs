//! What a compiler's command line asks for, whichever vendor's it was, and how that is done.

mod braced_launches;
mod flags;
mod run;

use std::path::{Path, PathBuf};

pub(crate) use self::flags::{Flags, Kind, kind_of, takes_value};
use crate::device_code::Vendor;

/// Where a build stops. When several are asked for, the earliest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// `-E`, or `-M` and `-MM`, which print a Makefile rule instead.
    Preprocess,
    CheckSyntax,
    /// Only the device code, in a file with this extension.
    DeviceCode(&'static str),
    Assembly,
    Object,
    /// nvcc's `-dlink`.
    DeviceLink,
    /// A static library.
    Archive,
    #[default]
    Link,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// HIP or CUDA source.
    Gpu(String),
    /// Any other source, with its language as `-x` spells it.
    Host { path: String, language: String },
    /// An object file or a library.
    Binary(String),
    /// A linker flag, such as `-lm`.
    Flag(String),
}

/// The language that GCC and clang take a file for.
pub(crate) fn language_of(path: &str) -> Option<&'static str> {
    Some(match Path::new(path).extension()?.to_str()? {
        "c" => "c",
        "cpp" | "cc" | "cxx" | "c++" | "C" => "c++",
        "s" => "assembler",
        "S" => "assembler-with-cpp",
        "hip" => "hip",
        "cu" => "cuda",
        _ => return None,
    })
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Build {
    pub(crate) stage: Stage,
    pub(crate) inputs: Vec<Input>,
    pub(crate) output: Option<String>,
    pub(crate) flags: Flags,
    pub(crate) archs: Vec<String>,
    /// Whether device code may call functions in other files.
    pub(crate) relocatable: bool,
    /// Whether to print each command.
    pub(crate) verbose: bool,
    /// Whether to run none of them.
    pub(crate) dry_run: bool,
}

impl Build {
    pub(crate) fn stop_at(&mut self, stage: Stage) {
        self.stage = self.stage.min(stage);
    }

    /// Adds a flag of GCC or clang, with its value if that is a separate argument.
    /// A flag of no particular kind applies to device code too only if `for_device` is set.
    pub(crate) fn add_flag(&mut self, words: Vec<String>, for_device: bool) {
        match words.first().map(|flag| kind_of(flag)) {
            Some(Kind::Link) => self.inputs.extend(words.into_iter().map(Input::Flag)),
            Some(Kind::Dependencies) => self.flags.dependencies.extend(words),
            Some(Kind::Language) => self.flags.all.extend(words),
            Some(Kind::Other) if for_device => self.flags.all.extend(words),
            _ => self.flags.host.extend(words),
        }
    }

    pub(crate) fn has_gpu_source(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Gpu(_)))
    }

    pub(crate) fn has_files(&self) -> bool {
        self.inputs.iter().any(|input| !matches!(input, Input::Flag(_)))
    }

    /// Whether it names one output, and would write a file for each of several sources.
    pub(crate) fn has_too_few_outputs(&self) -> bool {
        let is_source = |input: &&Input| matches!(input, Input::Gpu(_) | Input::Host { .. });
        self.output.is_some()
            && self.stage <= Stage::Object
            && self.inputs.iter().filter(is_source).count() > 1
    }
}

/// The programs and the toolkit that a build uses.
pub(crate) struct Compilers {
    pub(crate) vendor: Vendor,
    /// Compiles GPU source.
    pub(crate) clang: PathBuf,
    /// The toolkit's `include` folder.
    pub(crate) headers: PathBuf,
    /// Compiles other source, and links: a program and its first arguments.
    pub(crate) host: (PathBuf, Vec<String>),
}
