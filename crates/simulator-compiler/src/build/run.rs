//! Runs a build: two passes over each GPU source, one over any other, and then the link.

use std::{
    ffi::OsString,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::Command,
};

use causes::Context;

use super::{Build, Compilers, Input, Stage, braced_launches};
use crate::{
    device_code::{Unit, Vendor, link_relocatable},
    process::{self, Outcome, Stop},
};

impl Build {
    pub(crate) fn run(&self, compilers: &Compilers) -> Outcome {
        let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
        let mut to_link: Vec<OsString> = Vec::new();
        for (index, input) in self.inputs.iter().enumerate() {
            let (mut command, source) = match input {
                Input::Binary(word) | Input::Flag(word) => {
                    to_link.push(word.into());
                    continue;
                }
                Input::Gpu(source) => {
                    let fat_binary = scratch.path().join(format!("{index}.fatbin"));
                    let copy = fat_binary.with_extension("cu");
                    let copy_flags = match compilers.vendor {
                        Vendor::Nvidia => braced_launches::flags(source, &copy)?,
                        Vendor::Amd => Vec::new(),
                    };
                    if let Stage::DeviceCode(extension) = self.stage {
                        let output = self.output_for(source, extension);
                        self.device_pass(compilers, source, &copy_flags, &output)?;
                        continue;
                    }
                    self.device_pass(compilers, source, &copy_flags, &fat_binary)?;
                    let flags = [self.gpu_flags(&self.flags.host), copy_flags].concat();
                    (self.unit(compilers, source, &flags).host_command(&fat_binary), source)
                }
                Input::Host { .. } if matches!(self.stage, Stage::DeviceCode(_)) => continue,
                Input::Host { path, language } => {
                    let mut command = self.host_compiler(compilers, language);
                    command.args(["-x", language, path]);
                    (command, path)
                }
            };
            command.args(&self.flags.dependencies);
            match self.stage {
                Stage::Preprocess => command.arg("-E").args(self.output_flag()),
                Stage::CheckSyntax => command.arg("-fsyntax-only"),
                Stage::Assembly => command.args(["-S", "-o"]).arg(self.output_for(source, "s")),
                Stage::Object => command.args(["-c", "-o"]).arg(self.output_for(source, "o")),
                _ => {
                    let object = scratch.path().join(format!("{}-{index}.o", stem_of(source)));
                    to_link.push(object.clone().into());
                    command.args(self.dependencies_of_link(source)).args(["-c", "-o"]).arg(object)
                }
            };
            self.execute(compilers, &mut command)?;
        }
        self.link(compilers, &to_link, scratch.path())
    }

    fn link(&self, compilers: &Compilers, inputs: &[OsString], scratch: &Path) -> Outcome {
        let output = |default| self.output.as_deref().unwrap_or(default);
        let mut command = self.host_compiler(compilers, "c++");
        let device_code = || link_relocatable(&static_inputs(inputs), scratch);
        match self.stage {
            Stage::Link => command.args(device_code()?).args(inputs).args(["-o", output("a.out")]),
            Stage::DeviceLink => {
                command.args(["-c", "-x", "assembler", "-Wa,--noexecstack"]);
                command.arg(device_code()?.unwrap_or("/dev/null".into()));
                command.args(["-o", output("a_dlink.o")])
            }
            Stage::Archive => {
                let objects = inputs.iter().filter(|word| word.to_string_lossy().ends_with(".o"));
                command = Command::new("ar");
                command.args(["crs", output("a.a")]).args(objects)
            }
            _ => return Ok(()),
        };
        self.execute(compilers, &mut command)
    }

    /// Writes the fat binary of one source file.
    fn device_pass(
        &self,
        compilers: &Compilers,
        source: &str,
        copy_flags: &[OsString],
        output: &Path,
    ) -> Outcome {
        let needs_code = self.stage != Stage::Preprocess && !self.archs.is_empty();
        if self.verbose && needs_code {
            self.announce_device_pass(compilers.vendor, source);
        }
        if self.dry_run {
            return Ok(());
        }
        let mut code = Vec::new();
        if needs_code {
            let flags = [&self.gpu_flags(&self.flags.device), copy_flags].concat();
            let compiled = self.unit(compilers, source, &flags).fat_binary(&self.archs)?;
            code = compiled.ok_or(Stop::Reported(1))?;
        }
        // The output may be /dev/null, which a rename would replace.
        Ok(fs::write(output, code).context(format!("cannot write {}", output.display()))?)
    }

    /// CMake learns the default architecture from these words in a compiler's verbose output.
    fn announce_device_pass(&self, vendor: Vendor, source: &str) {
        for arch in &self.archs {
            let target = match vendor {
                Vendor::Amd => format!("-target-cpu {arch}"),
                Vendor::Nvidia => format!("-arch {arch}"),
            };
            let prefix = line_prefix(vendor);
            process::note(&format!("{prefix}(simulated device pass) {target} {source}"));
        }
    }

    fn unit<'a>(
        &self,
        compilers: &'a Compilers,
        source: &'a str,
        flags: &'a [OsString],
    ) -> Unit<'a> {
        let Compilers { vendor, clang, headers, .. } = compilers;
        let (source, relocatable) = (Path::new(source), self.relocatable);
        // One source may be compiled twice for one program, with different flags.
        let mut id = DefaultHasher::new();
        (std::path::absolute(source).ok(), &self.output, &self.flags.all).hash(&mut id);
        Unit { clang, vendor: *vendor, headers, source, flags, relocatable, id: id.finish() }
    }

    fn gpu_flags(&self, of_pass: &[String]) -> Vec<OsString> {
        [&self.flags.gpu_source, &self.flags.all, of_pass]
            .into_iter()
            .flatten()
            .map(|flag| match flag.as_str() {
                // Before inlining, clang would name functions that libstdc++ does not export.
                "-finstrument-functions" => "-finstrument-functions-after-inlining".into(),
                flag => flag.into(),
            })
            .collect()
    }

    fn host_compiler(&self, compilers: &Compilers, language: &str) -> Command {
        let (program, arguments) = &compilers.host;
        let mut command = Command::new(program);
        // A command with both C and C++ source names one standard, which is that of C++.
        let applies =
            |flag: &&String| language != "c" || !(flag.starts_with("-std=") && flag.contains("++"));
        command.args(arguments).args(self.flags.all.iter().filter(applies)).args(&self.flags.host);
        command
    }

    fn execute(&self, compilers: &Compilers, command: &mut Command) -> Outcome {
        if self.verbose {
            let prefix = line_prefix(compilers.vendor);
            process::note(&format!("{prefix}{}", process::command_line(command)));
        }
        if self.dry_run { Ok(()) } else { process::run(command) }
    }

    fn output_flag(&self) -> impl Iterator<Item = &str> {
        self.output.iter().flat_map(|output| ["-o", output])
    }

    fn output_for(&self, source: &str, extension: &str) -> PathBuf {
        self.output.clone().unwrap_or(format!("{}.{extension}", stem_of(source))).into()
    }

    /// The flags that keep a temporary object's name out of what `-MD` writes.
    fn dependencies_of_link(&self, source: &str) -> Vec<OsString> {
        let has = |name: &str| self.flags.dependencies.iter().any(|flag| flag.starts_with(name));
        let target = self.output_for(source, "o");
        let mut flags = Vec::new();
        if has("-MD") || has("-MMD") {
            if !has("-MF") {
                flags.extend(["-MF".into(), target.with_extension("d").into()]);
            }
            if !has("-MT") && !has("-MQ") {
                flags.extend(["-MQ".into(), target.into()]);
            }
        }
        flags
    }
}

/// The object files and static libraries among the linker's arguments.
fn static_inputs(arguments: &[OsString]) -> Vec<PathBuf> {
    let words = || arguments.iter().filter_map(|word| word.to_str());
    let values = |flag: &'static str| words().filter_map(move |word| word.strip_prefix(flag));
    let libraries = values("-l").filter_map(|name| {
        values("-L")
            .map(|folder| Path::new(folder).join(format!("lib{name}.a")))
            .find(|it| it.exists())
    });
    let files = words().filter(|word| word.ends_with(".o") || word.ends_with(".a"));
    files.map(PathBuf::from).chain(libraries).collect()
}

/// How each vendor's compiler starts the line of a command that it runs.
fn line_prefix(vendor: Vendor) -> &'static str {
    match vendor {
        Vendor::Amd => " ",
        Vendor::Nvidia => "#$ ",
    }
}

fn stem_of(source: &str) -> String {
    Path::new(source).file_stem().unwrap_or_default().display().to_string()
}
