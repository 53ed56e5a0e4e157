//! What each compiler and wrapper here does unasked, learned by compiling and linking with it.

mod discovery;
mod trial;

use std::{num::NonZero, path::PathBuf, thread};

use causes::Result;
use serde::Serialize;
use toolkits::{Archs, Cuda, Env, Rocm, Vendor};

pub(crate) use self::discovery::programs_on_path;
use self::{
    discovery::{Compiler, Language},
    trial::{Source, Trials},
};
use crate::parallel;

/// Whether a compiler did something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "answer", content = "why")]
pub enum Answer {
    /// With no flag at all.
    Yes,
    /// Only with these flags.
    With(String),
    /// Not at all; this is its first error, or what the program lacked.
    No(String),
    /// The question does not arise, for this reason.
    NotTried(String),
}

/// One compiler's row of the table.
#[derive(Debug, Serialize)]
pub struct Row {
    /// What to type: its name, or its path where another hides it on `PATH`.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// The other names of the same compiler.
    pub aliases: Vec<String>,
    /// Whose compiler it is, or whose it wraps, and the version.
    pub family: String,
    /// Its error, if it cannot even build an empty program.
    pub broken: Option<String>,
    /// Whether it compiles a kernel in a `.cpp` file.
    pub gpu_code: Answer,
    /// Whether it builds an MPI program.
    pub links_mpi: Answer,
    /// Whether it links a call to CUDA's or HIP's runtime.
    pub links_gpu_runtime: Answer,
    /// Whether an MPI program that it links loads Cray's GTL.
    pub adds_gtl: Answer,
}

/// The GPU toolkit to try the compilers with: the one preferred, or else any that is here.
pub fn vendor_to_try(env: &Env, preferred: Option<Vendor>) -> Option<Vendor> {
    let amd = || Rocm::find(env).is_ok().then_some(Vendor::Amd);
    preferred.or_else(amd).or_else(|| Cuda::find(env).is_ok().then_some(Vendor::Nvidia))
}

/// Tries every compiler on `PATH`, as many at once as there are cores.
pub fn table(env: &Env, vendor: Option<Vendor>) -> Result<Vec<Row>> {
    let gpu = vendor.map(|vendor| Gpu::new(env, vendor));
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let compilers = discovery::compilers(env);
    let batches = compilers.chunks(cores);
    batches
        .flat_map(|batch| parallel::map(batch, |compiler| row(env, compiler, gpu.as_ref())))
        .collect()
}

/// How to ask for one vendor's GPU code.
struct Gpu {
    /// How its runtime's calls start.
    api: &'static str,
    /// The flag that names the architecture, to clang and to Cray's wrappers.
    offload: String,
    /// Each compiler family's flags for a kernel.
    ways: Vec<String>,
}

impl Gpu {
    fn new(env: &Env, vendor: Vendor) -> Self {
        // Nothing is run, so where no architecture is named any common one will do.
        let (api, sample) = match vendor {
            Vendor::Nvidia => ("cuda", "sm_80"),
            Vendor::Amd => ("hip", "gfx90a"),
        };
        let archs = Archs::resolve(env, vendor);
        let arch = archs.as_ref().map_or(sample, |(archs, _)| &archs.names()[0]);
        let offload = format!("--offload-arch={arch}");
        let ways = match vendor {
            Vendor::Nvidia => vec!["-x cu".into(), format!("-x cuda {offload}"), "-cuda".into()],
            Vendor::Amd => vec![format!("-x hip {offload}")],
        };
        Self { api, offload, ways }
    }
}

fn row(env: &Env, compiler: &Compiler, gpu: Option<&Gpu>) -> Result<Row> {
    let trials = Trials::new(env, compiler)?;
    let not_tried = |why: &str| Answer::NotTried(why.into());
    let broken = trials.link(Source::Hello, "").err();
    let [gpu_code, links_mpi, links_gpu_runtime, adds_gtl] = match broken {
        Some(_) => [(); 4].map(|()| not_tried("it builds nothing")),
        None => {
            let gpu_code = match gpu {
                None => not_tried("there is no CUDA or ROCm toolkit"),
                Some(_) if compiler.language != Language::Cxx => not_tried("kernels are C++"),
                Some(gpu) => first_way(&gpu.ways, |flags| trials.compile(Source::Kernel, flags)),
            };
            let links_gpu_runtime = match gpu {
                None => gpu_code.clone(),
                Some(gpu) => links_runtime(&trials, gpu, &gpu_code),
            };
            let [links_mpi, adds_gtl] = links_mpi_and_gtl(&trials, gpu);
            [gpu_code, links_mpi, links_gpu_runtime, adds_gtl]
        }
    };
    let Compiler { name, path, aliases, family, .. } = compiler.clone();
    Ok(Row {
        name,
        path,
        aliases,
        family,
        broken,
        gpu_code,
        links_mpi,
        links_gpu_runtime,
        adds_gtl,
    })
}

/// Some compilers add the runtime only to a program that has a kernel.
fn links_runtime(trials: &Trials<'_>, gpu: &Gpu, gpu_code: &Answer) -> Answer {
    let with_kernel = match gpu_code {
        Answer::With(flags) => std::slice::from_ref(flags),
        _ => &[],
    };
    first_way(with_kernel, |flags| match (flags, gpu_code) {
        ("", Answer::With(_) | Answer::No(_) | Answer::NotTried(_)) => {
            trials.link(Source::Runtime(gpu.api), "").map(drop)
        }
        _ => trials.link(Source::Kernel, flags).map(drop),
    })
}

fn links_mpi_and_gtl(trials: &Trials<'_>, gpu: Option<&Gpu>) -> [Answer; 2] {
    let plain = match trials.link(Source::Mpi, "") {
        Ok(program) => program,
        Err(error) => return [Answer::No(error), Answer::NotTried("it links no MPI".into())],
    };
    // A program names each library that it will load.
    let loads_gtl = |program: &[u8]| match program.windows(11).any(|name| name == b"libmpi_gtl_") {
        true => Ok(()),
        false => Err("the program does not load libmpi_gtl".into()),
    };
    let offload = gpu.map(|gpu| gpu.offload.clone());
    let adds_gtl = first_way(offload.as_slice(), |flags| match flags {
        "" => loads_gtl(&plain),
        _ => loads_gtl(&trials.link(Source::Mpi, flags)?),
    });
    [Answer::Yes, adds_gtl]
}

/// Tries with no flags, then with each of `ways`.
fn first_way(ways: &[String], attempt: impl Fn(&str) -> trial::Outcome<()>) -> Answer {
    let Err(error) = attempt("") else { return Answer::Yes };
    ways.iter()
        .find(|flags| attempt(flags).is_ok())
        .cloned()
        .map_or(Answer::No(error), Answer::With)
}
