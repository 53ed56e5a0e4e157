//! Parses the command line of hipcc or of a clang.

use causes::{Failure, Result};

use crate::{
    arguments::Arguments,
    build::{Build, Input, Stage, language_of, takes_value},
};

/// Flags that tune or package real GPU code, and so change nothing here. `*` stands for any ending.
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    "--offload-compress", "--no-offload-compress", "--offload-new-driver", "--no-offload-new-driver",
    "--hip-device-lib*", "--rocm-device-lib-path=*", "--hip-version=*", "-fhip-new-launch-api",
    "--gpu-bundle-output", "--no-gpu-bundle-output", "-mcode-object-version=*", "-parallel-jobs=*",
    "-munsafe-fp-atomics", "-mno-unsafe-fp-atomics", "-mcumode", "-mno-cumode", "-mprintf-kind=*",
    "-frtlib-add-rpath", "-nogpulib", "-Rpass-analysis=kernel-resource-usage", "-Xoffload-linker",
];

#[derive(Debug, Default)]
pub(super) struct Options {
    pub(super) build: Build,
    /// The arguments without those about GPUs, for a command that has no GPU source.
    pub(super) for_plain_clang: Vec<String>,
    pub(super) rocm_path: Option<String>,
    pub(super) hip_link: bool,
    pub(super) host_only: bool,
    pub(super) wants_version: bool,
    /// The value of the last `-x`.
    language: Option<String>,
}

impl Options {
    /// hipcc takes C++ source for HIP, whereas clang takes only a `.hip` file for it.
    pub(super) fn parse(arguments: Vec<String>, is_hipcc: bool) -> Result<Self> {
        let mut options = Self::default();
        let mut arguments = Arguments::new(arguments);
        while let Some(argument) = arguments.next() {
            if let Some(path) = argument.strip_prefix('@') {
                arguments.insert_file(path)?;
                continue;
            }
            let mut words = vec![argument];
            if takes_value(&words[0]) {
                let what = format!("argument to '{}' is missing (expected 1 value)", words[0]);
                words.push(arguments.next().ok_or(Failure::new(what))?);
            }
            if !words[0].starts_with('-') || words[0] == "-" {
                options.add_input(&words[0], is_hipcc)?;
                if is_hipcc && options.language.is_none() && language_of(&words[0]) == Some("c") {
                    // clang++ would take it for C++.
                    words = ["-xc", &words[0], "-xnone"].map(String::from).into();
                }
            } else if options.add_gpu_flag(&words, is_hipcc)? {
                continue;
            } else {
                options.add_flag(&words);
            }
            options.for_plain_clang.extend(words);
        }
        Ok(options)
    }

    fn add_input(&mut self, path: &str, is_hipcc: bool) -> Result {
        let language = match (self.language.as_deref(), language_of(path)) {
            (Some(chosen), _) => Some(chosen),
            (None, Some("c++" | "cuda")) if is_hipcc => Some("hip"),
            (None, by_extension) => by_extension,
        };
        self.build.inputs.push(match language {
            Some("hip") if path == "-" => {
                return Err(Failure::new(
                    "the simulator cannot read HIP source from standard input",
                )
                .fix("save it in a file"));
            }
            Some("hip") => Input::Gpu(path.into()),
            Some("cuda") => {
                return Err(Failure::new(format!("cannot find CUDA installation for '{path}'"))
                    .fix("put -x hip before it to compile it as HIP, or compile it with nvcc"));
            }
            Some(language) => Input::Host { path: path.into(), language: language.into() },
            None => Input::Binary(path.into()),
        });
        Ok(())
    }

    /// Takes a flag that is about GPUs, and returns false for any other.
    fn add_gpu_flag(&mut self, words: &[String], is_hipcc: bool) -> Result<bool> {
        let build = &mut self.build;
        let (flag, value) = match words {
            [flag, value] => (flag.as_str(), value.as_str()),
            _ => words[0].split_once('=').unwrap_or((&words[0], "")),
        };
        let archs = || value.split(',').map(String::from);
        match flag {
            "--offload-arch" | "--cuda-gpu-arch" => build.archs.extend(archs()),
            "--amdgpu-target" if is_hipcc => build.archs.extend(archs()),
            "--no-offload-arch" => build.archs.retain(|arch| value != "all" && arch != value),
            "--genco" if is_hipcc => build.stop_at(Stage::DeviceCode("hipfb")),
            "--cuda-device-only" | "--offload-device-only" => {
                build.stop_at(Stage::DeviceCode("hipfb"));
            }
            "--cuda-host-only" | "--offload-host-only" => self.host_only = true,
            "-fgpu-rdc" | "-fno-gpu-rdc" => build.relocatable = flag == "-fgpu-rdc",
            "--emit-static-lib" => build.stop_at(Stage::Archive),
            "--hip-link" => self.hip_link = true,
            "--rocm-path" | "--hip-path" => self.rocm_path = Some(value.into()),
            "-Xarch_device" => build.flags.device.push(value.into()),
            "-fgpu-default-stream" if value == "per-thread" => {
                build.flags.gpu_source.push("-DHIP_API_PER_THREAD_DEFAULT_STREAM".into());
            }
            "-fgpu-default-stream" => {}
            "-Xarch_host" => {
                build.flags.host.push(value.into());
                self.for_plain_clang.push(value.into());
            }
            "-mllvm" if value.trim_start_matches('-').starts_with("amdgpu-") => {}
            "-save-temps" | "--save-temps" => {
                return Err(Failure::new("the simulator has no GPU assembly or bitcode to save")
                    .fix(format!("leave out {flag}, or use a real ROCm")));
            }
            "-mwavefrontsize64" | "-mno-wavefrontsize64" => {
                return Err(Failure::new(format!("the simulator has no {flag}"))
                    .fix("leave it out: the warp size follows the architecture"));
            }
            _ => return Ok(IGNORED.iter().any(|pattern| matches(pattern, &words[0]))),
        }
        Ok(true)
    }

    fn add_flag(&mut self, words: &[String]) {
        let build = &mut self.build;
        let flag = words[0].as_str();
        // The value of a flag of one letter may be joined to it.
        let value = || words.get(1).map_or(&flag[2..], String::as_str).to_owned();
        match flag {
            "-c" => build.stop_at(Stage::Object),
            "-S" => build.stop_at(Stage::Assembly),
            "-E" => build.stop_at(Stage::Preprocess),
            "-fsyntax-only" => build.stop_at(Stage::CheckSyntax),
            "--version" => self.wants_version = true,
            "-###" => (build.verbose, build.dry_run) = (true, true),
            "-L" | "-l" => build.add_flag(vec![words.concat()], false),
            _ if flag.starts_with("-o") => build.output = Some(value()),
            _ if flag.starts_with("-x") => self.language = Some(value()).filter(|x| x != "none"),
            _ => {
                if flag == "-M" || flag == "-MM" {
                    build.stop_at(Stage::Preprocess);
                }
                build.verbose |= flag == "-v";
                build.add_flag(words.to_vec(), true);
            }
        }
    }

    /// Whether clang can do it all in one command, as there is no device code to compile or link.
    pub(super) fn is_for_plain_clang(&self) -> bool {
        let build = &self.build;
        let links_device_code =
            build.relocatable && build.stage == Stage::Link && build.has_files();
        !build.has_gpu_source() && !links_device_code && build.stage != Stage::Archive
    }

    pub(super) fn has_flag(&self, wanted: impl Fn(&str) -> bool) -> bool {
        self.for_plain_clang.iter().any(|argument| wanted(argument))
    }
}

fn matches(pattern: &str, flag: &str) -> bool {
    pattern.strip_suffix('*').map_or(flag == pattern, |prefix| flag.starts_with(prefix))
}
