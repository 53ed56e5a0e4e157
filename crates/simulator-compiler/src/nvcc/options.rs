//! Gives nvcc's options their meaning.

use std::path::Path;

use causes::{Failure, Result};

use super::{
    archs::Choice,
    names::{self, Argument, split_list, undefined_value},
};
use crate::{
    arguments::{self, Arguments},
    build::{Build, Input, Stage, language_of, takes_value},
};

#[derive(Debug, Default)]
pub(super) struct Options {
    pub(super) build: Build,
    pub(super) archs: Choice,
    pub(super) host_compiler: Option<String>,
    /// `static`, `shared` or `none`.
    pub(super) cudart: Option<String>,
    pub(super) device_debug: bool,
    pub(super) run: bool,
    pub(super) run_arguments: Vec<String>,
    /// The short name of an option that prints something in place of compiling, such as `V`.
    pub(super) query: Option<&'static str>,
    pub(super) warnings: Vec<&'static str>,
    /// The value of `-x`, which applies to every source file wherever it stands.
    language: Option<String>,
    forwards_unknown: bool,
}

impl Options {
    pub(super) fn parse(arguments: Vec<String>) -> Result<Self> {
        let (mut options, mut first_unknown) = (Self::default(), None);
        let mut arguments = Arguments::new(arguments);
        while let Some(argument) = names::next(&mut arguments)? {
            match argument {
                Argument::File(path) => options.build.inputs.push(Input::Binary(path)),
                Argument::Option("optf", list) => {
                    for path in split_list(&list).iter().rev() {
                        arguments.insert_file(path)?;
                    }
                }
                Argument::Option(name, value) => options.add(name, value)?,
                Argument::Unknown(flag) => {
                    first_unknown.get_or_insert(flag.clone());
                    let value = if takes_value(&flag) { arguments.next() } else { None };
                    options.build.add_flag([flag].into_iter().chain(value).collect(), false);
                }
            }
        }
        match first_unknown {
            Some(flag) if !options.forwards_unknown => {
                Err(Failure::new(format!("Unknown option '{flag}'")))
            }
            _ => Ok(options),
        }
    }

    /// Tells the source files from the objects and libraries.
    pub(super) fn classify_files(&mut self) -> Result {
        for input in &mut self.build.inputs {
            let Input::Binary(path) = input.clone() else { continue };
            let extension = Path::new(&path).extension().and_then(|extension| extension.to_str());
            *input = match self.language.as_deref().or(language_of(&path)) {
                Some("cu" | "cuda") => Input::Gpu(path),
                Some(language @ ("c" | "c++")) => Input::Host { path, language: language.into() },
                _ if matches!(extension, Some("o" | "a" | "so")) => continue,
                _ => return Err(Failure::new(format!("Don't know what to do with '{path}'"))),
            };
        }
        Ok(())
    }

    fn add(&mut self, name: &'static str, value: String) -> Result {
        let build = &mut self.build;
        let one_of = |choices: &[&str]| match choices.iter().find(|choice| **choice == value) {
            Some(_) => Ok(value.clone()),
            None => Err(undefined_value(name, &value)),
        };
        let boolean = || {
            let not_boolean = |_| Failure::new(format!("'{value}': expected true or false"));
            value.parse::<bool>().map_err(not_boolean)
        };
        match name {
            "c" | "dw" => build.stop_at(Stage::Object),
            "dc" => {
                build.stop_at(Stage::Object);
                build.relocatable = true;
            }
            "rdc" => build.relocatable = boolean()?,
            "dlink" => build.stop_at(Stage::DeviceLink),
            "lib" => build.stop_at(Stage::Archive),
            "E" => build.stop_at(Stage::Preprocess),
            "cubin" | "fatbin" => build.stop_at(Stage::DeviceCode(name)),
            "ptx" | "cuda" | "optix-ir" | "ltoir" => {
                let what = format!("the simulator has no PTX, nor any other output of '--{name}'");
                return Err(Failure::new(what).fix("use --fatbin or --cubin, or a real nvcc"));
            }
            "run" => self.run = true,
            "run-args" => self.run_arguments.extend(split_list(&value)),
            "o" => build.output = Some(value),
            "x" => self.language = Some(one_of(&["c", "c++", "cu"])?),
            "std" => {
                let standard = one_of(&["c++03", "c++11", "c++14", "c++17", "c++20"])?;
                build.flags.all.push(format!("-std={standard}"));
            }

            "arch" => {
                if self.archs.arch.as_ref().is_some_and(|earlier| *earlier != value) {
                    self.warnings.push(
                        "incompatible redefinition for option 'gpu-architecture', the last value \
                         of this option was used",
                    );
                }
                self.archs.arch = Some(value);
            }
            "code" => self.archs.codes.extend(split_list(&value.replace('"', ""))),
            "gencode" => self.archs.gencodes.push(value),

            "I" | "D" | "U" | "l" | "L" | "isystem" | "include" => {
                for item in split_list(&value) {
                    build.add_flag(vec![format!("-{name}{item}")], true);
                }
            }
            "M" | "MM" | "MD" | "MMD" | "MP" => {
                if name == "M" || name == "MM" {
                    build.stop_at(Stage::Preprocess);
                }
                build.flags.dependencies.push(format!("-{name}"));
            }
            "MF" | "MT" => build.flags.dependencies.extend([format!("-{name}"), value]),

            // As with the real nvcc, -O is for host code. Device code is optimised unless -G is given.
            "O" if value.parse::<u8>().is_ok() => build.flags.host.push(format!("-O{value}")),
            "O" => return Err(Failure::new(format!("'{value}': expected a number"))),
            "G" => self.device_debug = true,
            "g" | "w" | "pg" | "shared" | "Wreorder" | "Wno-deprecated-declarations" => {
                build.add_flag(vec![format!("-{name}")], true);
            }
            "Werror" if value.contains("all-warnings") => build.flags.all.push("-Werror".into()),
            "ftemplate-depth" => build.flags.all.push(format!("-{name}={value}")),
            "fmad" if !boolean()? => build.flags.device.push("-ffp-contract=off".into()),
            "extended-lambda" | "expt-extended-lambda" => {
                build.flags.gpu_source.push("-D__CUDACC_EXTENDED_LAMBDA__".into());
            }
            "expt-relaxed-constexpr" => {
                build.flags.gpu_source.push("-D__CUDACC_RELAXED_CONSTEXPR__".into());
            }
            "default-stream" if one_of(&["legacy", "null", "per-thread"])? == "per-thread" => {
                build.flags.all.push("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1".into());
            }

            "ccbin" => self.host_compiler = Some(value),
            "cudart" => self.cudart = Some(one_of(&["none", "shared", "static"])?),
            "Xcompiler" => {
                let mut words = words_in(&value, "-Xcompiler")?.into_iter();
                while let Some(flag) = words.next() {
                    let value = if takes_value(&flag) { words.next() } else { None };
                    build.add_flag([flag].into_iter().chain(value).collect(), false);
                }
            }
            "Xlinker" => {
                for word in words_in(&value, "-Xlinker")? {
                    build.add_flag(vec!["-Xlinker".into(), word], false);
                }
            }

            "v" => build.verbose = true,
            "dryrun" => (build.verbose, build.dry_run) = (true, true),
            "V" | "h" | "code-ls" | "arch-ls" => self.query = Some(name),
            _ if name.starts_with("forward-unknown") => self.forwards_unknown = true,
            _ => {}
        }
        Ok(())
    }
}

/// nvcc runs its commands through a shell, so a list for another tool is split at spaces too.
fn words_in(list: &str, option: &str) -> Result<Vec<String>> {
    arguments::split(&split_list(list).join(" "), option)
}
