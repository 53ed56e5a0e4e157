//! Makes the libraries that have the vendors' names.
//!
//! The runtime exports `hipMalloc` as `simulated_hipMalloc`. `libamdhip64.so` is then only a jump
//! from the one name to the other, so a program that leaves out `-lamdhip64` fails to link, as it
//! would with the real library.

use std::{
    env::consts::ARCH,
    path::{Path, PathBuf},
    process::Command,
};

use causes::{Context, Failure, Result};

use crate::process;

pub(super) const RUNTIME: &str = "libbootcamp_simulator.so";
const PREFIX: &str = "simulated_";
/// `CUDA_ERROR_STUB_LIBRARY`.
const STUB_ERROR: u32 = 34;

#[derive(Clone, Copy)]
pub(super) enum Api {
    Hip,
    CudaRuntime,
    CudaDriver,
    Nccl,
}

impl Api {
    fn has(self, call: &str) -> bool {
        let prefixes: &[&str] = match self {
            Self::Hip => &["hip", "__hip"],
            // CUDA source is compiled as HIP, so it registers its kernels by HIP's hidden calls.
            Self::CudaRuntime => &["cuda", "__cuda", "__hip"],
            Self::CudaDriver => return call.starts_with("cu") && !call.starts_with("cuda"),
            Self::Nccl => &["nccl"],
        };
        prefixes.iter().any(|prefix| call.starts_with(prefix))
    }
}

/// What a library's functions do.
#[derive(Clone, Copy)]
pub(super) enum Content {
    /// They jump into the runtime.
    Jumps(Api),
    /// They fail, as those of CUDA's stub `libcuda.so` do.
    Stubs,
    /// It has none, and is there for `ldd` to show.
    Nothing,
}

pub(super) struct Linker {
    clang: PathBuf,
    /// The vendors' calls that the runtime has.
    calls: Vec<String>,
}

impl Linker {
    pub(super) fn new(clang: &Path, runtime: &Path) -> Result<Self> {
        let symbols =
            process::output_of(Command::new("nm").args(["-DP", "--defined-only"]).arg(runtime))?;
        let names = symbols.lines().filter_map(|line| line.split(' ').next()?.strip_prefix(PREFIX));
        Ok(Self { clang: clang.into(), calls: names.map(String::from).collect() })
    }

    /// Writes the library `path`. It loads the libraries `needed` from its own folder or, if it has
    /// been copied out of its toolkit, from the folder `home`.
    pub(super) fn link(
        &self,
        path: &Path,
        home: &Path,
        soname: Option<&str>,
        content: Content,
        needed: &[&str],
    ) -> Result {
        let source = tempfile::NamedTempFile::new().context("cannot create a temporary file")?;
        std::fs::write(&source, self.assembly(content, ARCH)?)
            .context("cannot write a temporary file")?;
        let mut command = Command::new(&self.clang);
        command.args(["-shared", "-nostdlib", "-x", "assembler"]).arg(source.path());
        command.arg("-o").arg(path).args(soname.map(|name| format!("-Wl,-soname,{name}")));
        if matches!(content, Content::Jumps(Api::CudaRuntime)) {
            // Libraries built with the real CUDA, such as UCX's, ask for this version of each symbol.
            command.arg("-Wl,--default-symver");
        }
        if !needed.is_empty() {
            command.arg("-L").arg(path.parent().unwrap_or(path));
            command.arg("-Wl,--enable-new-dtags,-rpath,$ORIGIN,--no-as-needed");
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(home);
            command.args(needed.iter().map(|name| format!("-l:{name}")));
        }
        process::output_of(&mut command).map(drop)
    }

    fn assembly(&self, content: Content, cpu: &str) -> Result<String> {
        let api = match content {
            Content::Jumps(api) => Some(api),
            Content::Stubs => Some(Api::CudaDriver),
            Content::Nothing => None,
        };
        // Without this section the loader would make the stack executable.
        let mut text = String::from(".section .note.GNU-stack,\"\",%progbits\n.text\n");
        for call in self.calls.iter().filter(|call| api.is_some_and(|api| api.has(call))) {
            let body = match (cpu, content) {
                ("x86_64", Content::Stubs) => format!("mov ${STUB_ERROR}, %eax\nret"),
                ("x86_64", _) => format!("jmp {PREFIX}{call}@PLT"),
                ("aarch64", Content::Stubs) => format!("mov w0, #{STUB_ERROR}\nret"),
                ("aarch64", _) => format!("b {PREFIX}{call}"),
                _ => {
                    let what = format!("the simulator runs on x86-64 and aarch64, not on {cpu}");
                    return Err(Failure::unavailable(what));
                }
            };
            text += &format!(
                ".globl {call}\n.type {call},%function\n{call}:\n{body}\n.size {call},.-{call}\n"
            );
        }
        Ok(text)
    }
}
