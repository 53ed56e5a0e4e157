//! Looks for each need, and gives the environment variables that describe it to a check.

use std::path::{Path, PathBuf};

use causes::{Failure, Result};
use machine::health::Prerequisite;
use practice::Tool;
use runner::{Installable, Setting, for_checks};
use toolkits::{Archs, Collectives, Cuda, Env, Mpi, MpiKind, Rocm, Vendor};

use crate::Need;

/// The names and values of variables for a check's script.
pub(crate) type Variables = Vec<(String, String)>;

const OTHER_MPICC: &str = "BOOTCAMP_OTHER_MPICC";

impl Need {
    /// `env` is the setting's, or that with the simulator's toolkit loaded.
    pub(crate) fn find(self, setting: &Setting, env: &Env) -> Result<Variables> {
        let programs =
            |names: &[&str], fix: &str| match names.iter().find(|name| env.which(name).is_none()) {
                Some(name) => Err(Failure::unavailable(format!("found no {name}")).fix(fix)),
                None => Ok(Vec::new()),
            };
        match self {
            Self::Rust => for_checks::search(setting, Prerequisite::Rust).map(|()| Vec::new()),
            Self::Cxx => programs(&["g++"], "install g++, or load the gcc module"),
            Self::Cmake => programs(&["cmake", "make"], "install it, or load its module"),
            Self::Libclang => libclang(env),
            Self::Mpi => describe_mpi("MPI", env, for_checks::mpi(setting)?),
            Self::SecondMpi => {
                let first = for_checks::mpi(setting)?;
                let second = second_mpi(env, first)?;
                let mut variables = describe_mpi("OTHER_MPI", env, &second)?;
                variables.extend(compilers_for_conda(env, &second));
                Ok(variables)
            }
            Self::CrayStandIn => describe_tool(Tool::Mpich, env),
            Self::Opencl => opencl_driver(env, "").map(|_| Vec::new()),
            Self::Pocl => Ok(vec![path("POCL_ICD", &opencl_driver(env, "pocl")?)]),
            // A cluster's own Lmod may be anywhere.
            Self::Lmod => match machine::module_init_script(env) {
                Some(init) if init.to_string_lossy().contains("lmod") => {
                    Ok(vec![path(Tool::Lmod.variable(), &init)])
                }
                _ => describe_tool(Tool::Lmod, env),
            },
            Self::Slurm => practice::check_namespaces(env).and(describe_tool(Tool::Slurm, env)),
            Self::Cuda => {
                let cuda = Cuda::find(env)?;
                Ok(vec![
                    path("CUDA_HOME", &cuda.root),
                    path("CUDA_INCLUDE", &cuda.include_dir),
                    path("CUDA_LIB_DIR", &cuda.lib_dir),
                    path("NVCC", &cuda.nvcc.path),
                    arch("CUDA_ARCH", env, Vendor::Nvidia, "sm_80"),
                    is_simulated(&cuda.root),
                ])
            }
            Self::Rocm => {
                let rocm = Rocm::find(env)?;
                Ok(vec![
                    path("ROCM_ROOT", &rocm.root),
                    path("ROCM_LIB_DIR", rocm.runtime(env)?.dir()),
                    path("HIPCC", &rocm.compiler(env)?.path),
                    arch("HIP_ARCH", env, Vendor::Amd, "gfx942"),
                    is_simulated(&rocm.root),
                ])
            }
            Self::Nccl => collectives("NCCL", env, Vendor::Nvidia),
            Self::Rccl => collectives("RCCL", env, Vendor::Amd),
            Self::NvidiaGpu => gpu(env, Vendor::Nvidia),
            Self::AmdGpu => gpu(env, Vendor::Amd),
        }
    }

    /// What `scripts/install` can install to meet this need, if a search has failed.
    pub(crate) fn to_install(self, setting: &Setting) -> Vec<Installable> {
        let env = &setting.env;
        // A cluster gets no MPI of ours, as only its own can reach its network.
        let may_add_mpi = for_checks::runs_here(setting) && env.get(OTHER_MPICC).is_none();
        let tools = match self {
            Self::Cxx => return vec![Installable::Cxx],
            Self::Cmake => return vec![Installable::Cmake],
            Self::SecondMpi if may_add_mpi => match for_checks::mpi(setting) {
                Ok(first) if first.kind == MpiKind::OpenMpi => vec![Tool::Mpich],
                Ok(_) => vec![Tool::OpenMpi],
                Err(_) => vec![Tool::Mpich, Tool::OpenMpi],
            },
            Self::CrayStandIn => vec![Tool::Mpich],
            Self::Lmod => vec![Tool::Lmod],
            Self::Slurm if practice::check_namespaces(env).is_ok() => vec![Tool::Slurm],
            _ => Vec::new(),
        };
        tools.into_iter().filter(|tool| tool.find(env).is_err()).map(Tool::installable).collect()
    }
}

/// The practice cluster's scripts look in this variable, and the grader's sandbox shows what it names.
fn describe_tool(tool: Tool, env: &Env) -> Result<Variables> {
    Ok(vec![path(tool.variable(), &tool.find(env)?)])
}

fn is_simulated(toolkit: &Path) -> (String, String) {
    ("check_toolkit_is_simulated".into(), toolkits::is_simulated(toolkit).to_string())
}

pub(crate) fn path(name: impl Into<String>, value: &Path) -> (String, String) {
    (name.into(), value.to_string_lossy().into_owned())
}

/// A toolkit with no GPU beside it can still compile for one.
fn arch(name: &str, env: &Env, vendor: Vendor, otherwise: &str) -> (String, String) {
    (
        name.into(),
        Archs::resolve(env, vendor).map_or(otherwise.into(), |(archs, _)| archs.to_string()),
    )
}

fn libclang(env: &Env) -> Result<Variables> {
    Ok(toolkits::bindgen_variables(env)?.iter().map(|(name, value)| path(*name, value)).collect())
}

fn describe_mpi(prefix: &str, env: &Env, mpi: &Mpi) -> Result<Variables> {
    let name = |part: &str| format!("{prefix}_{part}");
    let libs: Vec<String> = mpi.libs.iter().map(|lib| format!("-l{lib}")).collect();
    Ok(vec![
        (name("KIND"), mpi.kind.id().into()),
        (name("LIBS"), libs.join(" ")),
        path(name("INCLUDE"), mpi.include_dir()),
        path(name("LIB_DIR"), mpi.lib_dirs.first().map_or(Path::new("/usr/lib"), |dir| dir)),
        path(name("CC"), mpi.wrapper.as_deref().unwrap_or(Path::new("cc"))),
        path(name("RUN"), &mpi.launcher(env).unwrap_or_default()),
    ])
}

fn second_mpi(env: &Env, first: &Mpi) -> Result<Mpi> {
    let installed = [Tool::OpenMpi, Tool::Mpich].into_iter().filter_map(|tool| tool.find(env).ok());
    let wrappers = env.path(OTHER_MPICC).into_iter().chain(installed);
    let mut others = wrappers.filter_map(|wrapper| Mpi::of_wrapper(env, wrapper.to_str()?));
    let open_mpi = MpiKind::OpenMpi;
    let other = others.find(|other| {
        (other.kind == open_mpi) != (first.kind == open_mpi) && other.launcher(env).is_some()
    });
    other.filter(|_| first.launcher(env).is_some()).ok_or_else(|| {
        Failure::unavailable(format!("found no second MPI beside {}", first.kind))
            .fix("install both libopenmpi-dev and libmpich-dev, or name the other's mpicc in BOOTCAMP_OTHER_MPICC")
    })
}

/// conda-forge's wrappers would call conda's own compilers, which are not installed.
fn compilers_for_conda(env: &Env, mpi: &Mpi) -> Variables {
    let wrapper_and_tools = mpi.wrapper.as_ref().zip(runner::tools_folder(env));
    if !wrapper_and_tools.is_some_and(|(wrapper, tools)| wrapper.starts_with(tools)) {
        return Vec::new();
    }
    let prefix = if mpi.kind == MpiKind::OpenMpi { "OMPI" } else { "MPICH" };
    vec![(format!("{prefix}_CC"), "cc".into()), (format!("{prefix}_CXX"), "c++".into())]
}

fn opencl_driver(env: &Env, name: &str) -> Result<PathBuf> {
    toolkits::opencl_loader(env)?;
    let driver =
        toolkits::opencl_drivers(env).into_iter().find(|icd| files::name_of(icd).contains(name));
    driver.ok_or_else(|| {
        Failure::unavailable(if name.is_empty() {
            "found no OpenCL driver"
        } else {
            "found no PoCL"
        })
        .fix("install PoCL (pocl-opencl-icd), which runs on the CPU")
    })
}

fn collectives(prefix: &str, env: &Env, vendor: Vendor) -> Result<Variables> {
    let Collectives { library, header, .. } = Collectives::find(env, vendor)?;
    Ok(vec![
        path(format!("{prefix}_INCLUDE"), header.parent().unwrap_or(&header)),
        path(format!("{prefix}_LIB_DIR"), library.dir()),
    ])
}

fn gpu(env: &Env, vendor: Vendor) -> Result<Variables> {
    match machine::visible_gpus(env, vendor, toolkits::gpus_present(env, vendor).len()).count {
        0 => Err(Failure::unavailable(format!("found no {vendor} GPU"))
            .fix("check it on a machine that has one")),
        _ => Ok(Vec::new()),
    }
}
