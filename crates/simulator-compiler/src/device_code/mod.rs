//! Compiles the kernels of a HIP or CUDA file into a shared object for this CPU.
//!
//! 1. Clang's front end makes the same device pass as for a real GPU, and writes LLVM IR.
//! 2. [`retarget`] makes that IR a CPU's, and adds tables of its kernels and variables.
//! 3. Clang optimises it.
//! 4. [`instrument`] puts a check before each access to memory that is left, and [`kernels`]
//!    reshapes each kernel for speed.
//! 5. Clang compiles it, and `ld` links it.
//!
//! The host pass is clang's own, and embeds the result as it would a GPU's code.

pub(crate) mod bundle;
mod descriptors;
mod instrument;
mod ir;
mod kernels;
mod link;
mod locations;
mod macros;
mod retarget;
mod sites;

use std::{
    ffi::OsString,
    fs,
    io::{self, IsTerminal, Write},
    path::Path,
    process::Command,
};

use causes::{Context, Failure, Result};
pub(crate) use link::link_relocatable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Vendor {
    Amd,
    Nvidia,
}

/// One source file with GPU code.
pub(crate) struct Unit<'a> {
    pub(crate) clang: &'a Path,
    pub(crate) vendor: Vendor,
    /// The toolkit's `include` folder.
    pub(crate) headers: &'a Path,
    pub(crate) source: &'a Path,
    /// The flags for the preprocessor, the language, warnings, optimisation and debugging.
    pub(crate) flags: &'a [OsString],
    /// Whether its device code is linked with that of other files, by [`link_relocatable`].
    pub(crate) relocatable: bool,
    /// Both passes add this to the names that must differ from those of every other object file.
    pub(crate) id: u64,
}

impl Unit<'_> {
    /// Returns `None` if the source has errors, which clang has then printed.
    pub(crate) fn fat_binary(&self, archs: &[String]) -> Result<Option<Vec<u8>>> {
        let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
        let mut code_objects: Vec<(&str, Vec<u8>)> = Vec::new();
        for arch in archs {
            // sm_90 and compute_90 get the same macros, and so the same code.
            let macros = |arch| macros::for_arch(self.vendor, arch);
            let same = code_objects.iter().find(|(other, _)| macros(other) == macros(arch));
            let code = match same {
                Some((_, code)) => Some(code.clone()),
                None => self.code_object(arch, scratch.path())?,
            };
            let Some(code) = code else { return Ok(None) };
            code_objects.push((arch, code));
        }
        let kind = if self.relocatable { bundle::RELOCATABLE } else { bundle::LINKED };
        Ok(Some(bundle::write(kind, &code_objects)))
    }

    /// The host pass, to which the caller adds what to make of it, such as `-c`.
    pub(crate) fn host_command(&self, fat_binary: &Path) -> Command {
        let mut command = self.front_end("--cuda-host-only", &[]);
        if self.relocatable {
            // This goes in a section that the host's linker drops.
            let mut embed = OsString::from("-fembed-offload-object=");
            embed.push(fat_binary);
            command.arg("-Xclang").arg(embed);
        } else {
            command.args(["-Xclang", "-fcuda-include-gpubinary", "-Xclang"]).arg(fat_binary);
        }
        command
    }

    fn front_end(&self, pass: &str, macros: &[String]) -> Command {
        let mut command = Command::new(self.clang);
        command.args(["--driver-mode=g++", pass, "-nogpuinc", "-nogpulib", "-fhip-new-launch-api"]);
        // With a version, clang searches for no ROCm, and gives device code `new` and `std::min`.
        command.args(["--hip-version=6.4.0", "--rocm-path=/dev/null"]);
        command.arg(format!("--offload-arch={}", macros::FRONT_END_GPU));
        command.args([
            "-Xclang",
            "-fcuda-allow-variadic-functions",
            "-Wno-unused-command-line-argument",
        ]);
        command.args(macros::for_vendor(self.vendor)).args(macros);
        command.arg("-isystem").arg(self.headers);
        command.arg("-include").arg(self.headers.join("simulator/prelude.h"));
        if self.vendor == Vendor::Nvidia {
            command.arg("-include").arg(self.headers.join("cuda_runtime.h"));
        }
        if self.relocatable {
            // The newer driver would leave it to a linker of its own to register the kernels.
            command.args(["-fgpu-rdc", "--no-offload-new-driver"]);
        }
        // Both passes must give a static kernel the same name. Clang's driver would make up an id
        // for the device pass, and leaves it out of a host pass that runs alone.
        let id = format!("-cuid={:x}", self.id);
        command.args([&id, "-Xclang", &id]);
        command.args(self.flags).args(["-x", "hip"]).arg(self.source);
        command
    }

    fn code_object(&self, arch: &str, scratch: &Path) -> Result<Option<Vec<u8>>> {
        let [ir, object] = ["device.ll", "device.o"].map(|name| scratch.join(name));
        let read = || fs::read_to_string(&ir).context("cannot read clang's IR");
        let write = |text: String| fs::write(&ir, text).context("cannot write the device code");
        let last = |prefix: &str| {
            self.flags
                .iter()
                .rev()
                .find(|flag| flag.as_encoded_bytes().starts_with(prefix.as_bytes()))
        };
        // As with nvcc and hipcc, device code is optimised unless the user says otherwise.
        let is_optimised = last("-O").is_none_or(|level| level != "-O0");
        let [first_level, last_level] = if is_optimised { ["-O2", "-O1"] } else { ["-O0"; 2] };

        let mut front_end =
            self.front_end("--cuda-device-only", &macros::for_arch(self.vendor, arch));
        if last("-g").is_none_or(|level| level == "-g0") {
            // The runtime's reports need each instruction's line.
            front_end.arg("-gline-tables-only");
        }
        front_end.args([first_level, "-fno-builtin-printf", "-Xclang", "-disable-llvm-passes"]);
        front_end.args(["-emit-llvm", "-S", "-o"]).arg(&ir);
        if !self.run_front_end(&mut front_end, arch)? {
            return Ok(None);
        }
        write(retarget::retarget(&read()?, self.headers, self.relocatable)?)?;
        self.run(self.back_end(&ir, first_level).args(["-emit-llvm", "-S", "-o"]).arg(&ir))?;
        let checked = instrument::instrument(&read()?, self.headers, self.vendor)?;
        write(if is_optimised { kernels::reshape(&checked) } else { checked })?;
        self.run(self.back_end(&ir, last_level).args(["-c", "-o"]).arg(&object))?;
        if self.relocatable {
            return fs::read(&object).context("cannot read the device code").map(Some);
        }
        link::link(&[object], scratch).map(Some)
    }

    /// Passes on clang's messages, with `arch` named in place of the front end's own GPU.
    fn run_front_end(&self, command: &mut Command, arch: &str) -> Result<bool> {
        if io::stderr().is_terminal() {
            command.arg("-fcolor-diagnostics");
        }
        let output = command.output().context(format!("cannot start {}", self.clang.display()))?;
        let summary = |arch| format!("when compiling for {arch}.");
        let messages = String::from_utf8_lossy(&output.stderr);
        let messages = messages.replace(&summary(macros::FRONT_END_GPU), &summary(arch));
        let _ = io::stderr().write_all(messages.as_bytes());
        Ok(output.status.success())
    }

    fn back_end(&self, ir: &Path, level: &str) -> Command {
        let mut command = Command::new(self.clang);
        // A vector instruction could join accesses that must be checked one by one.
        command.args([level, "-fPIC", "-fno-vectorize", "-fno-slp-vectorize"]);
        // A GPU rounds a * b + c once, and so does every CPU but an x86 without this flag.
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("fma") {
            command.arg("-mfma");
        }
        command.args(["-Wno-override-module", "-Werror=frame-larger-than", "-x", "ir"]).arg(ir);
        command
    }

    fn run(&self, command: &mut Command) -> Result {
        let program = Path::new(command.get_program()).display().to_string();
        let output = command.output().context(format!("cannot start {program}"))?;
        if output.status.success() {
            return Ok(());
        }
        // After its first lines comes clang's own stack, if it crashed.
        let messages = String::from_utf8_lossy(&output.stderr);
        let what = format!("the simulator cannot compile the kernels of {}", self.source.display());
        Err(Failure::new(what)
            .detail(messages.lines().take(4).collect::<Vec<_>>().join("\n"))
            .fix("if a frame is too large, keep a thread to 185 KiB for its local variables")
            .fix("set BOOTCAMP_CLANG to a clang 19, with which the simulator is tested"))
    }
}
