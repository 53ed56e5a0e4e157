//! What an exercise needs of a machine, and the environment variables that describe each need to
//! its check.
//!
//! What a build needs beyond that, such as libclang for the `mpi` crate, is `runner`'s decision.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    fmt,
    path::Path,
    str::FromStr,
};

use causes::{Failure, Result};
use machine::health::Prerequisite;
use runner::{Course, Descriptions, Requirements, Setting, for_checks};
use serde::{Deserialize, Serialize, de::IntoDeserializer};
use toolkits::{Archs, Backend, Collectives, Cuda, Env, Mpi, Rocm, Vendor};

use crate::{Catalog, Exercise};

/// Something that a machine must have for an exercise to be checked on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    /// Cargo.
    Rust,
    /// A C++ compiler.
    #[serde(rename = "c++")]
    Cxx,
    /// CMake and make.
    Cmake,
    /// The library with which bindgen reads C headers.
    Libclang,
    /// Any MPI.
    Mpi,
    /// Open MPI and MPICH, side by side.
    SecondMpi,
    /// The MPICH that the stand-in for a Cray is made from.
    CrayStandIn,
    /// OpenCL's loader and any driver.
    Opencl,
    /// PoCL, which is then the only driver that the check sees.
    Pocl,
    /// Lmod.
    Lmod,
    /// Slurm's daemons, and the right to start a private cluster of them.
    Slurm,
    /// The CUDA toolkit.
    Cuda,
    /// NCCL.
    Nccl,
    /// ROCm, with its compiler.
    Rocm,
    /// RCCL.
    Rccl,
    /// An NVIDIA GPU.
    NvidiaGpu,
    /// An AMD GPU.
    AmdGpu,
}

/// The names and values of variables for a check's script.
pub(crate) type Variables = Vec<(String, String)>;

/// What this machine has. Each thing is looked for once, as a search may start a compiler.
pub(crate) struct Survey<'a> {
    catalog: &'a Catalog,
    setting: &'a Setting,
    steps: OnceCell<Result<Descriptions>>,
    found: RefCell<BTreeMap<Need, Result<Variables>>>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(catalog: &'a Catalog, setting: &'a Setting) -> Self {
        Self { catalog, setting, steps: OnceCell::new(), found: RefCell::default() }
    }

    /// The MPI that builds would use.
    pub(crate) fn mpi(&self) -> Option<&Mpi> {
        for_checks::mpi(self.setting).ok()
    }

    /// The variables that describe all that `exercise` needs. Fails with the first that is missing.
    pub(crate) fn variables(&self, exercise: &Exercise) -> Result<Variables> {
        let mut variables = Variables::new();
        for &need in &exercise.needs {
            variables.extend(self.find(need)?);
        }
        let requirements = self.requirements(exercise)?;
        requirements.check(self.setting)?;
        if requirements.to_build(&self.setting.env).contains(&Prerequisite::Libclang) {
            variables.extend(self.find(Need::Libclang)?);
        }
        Ok(variables)
    }

    /// An exercise that is `like` a step has that step's dependencies, and so its requirements.
    fn requirements(&self, exercise: &Exercise) -> Result<Requirements> {
        let Catalog { root, target, .. } = self.catalog;
        let course = Course::Checkout { root: root.clone(), target: target.clone() };
        let steps = self.steps.get_or_init(|| Descriptions::read(Some(&course)));
        let steps = steps.as_ref().map_err(Failure::clone)?;
        let step = exercise.like.as_ref().and_then(|name| steps.find(name));

        let mut requirements =
            step.map(|step| step.requirements(Backend::OpenCl)).unwrap_or_default();
        requirements.rust = exercise.has(Need::Rust);
        requirements.mpi |= exercise.has(Need::Mpi);
        requirements.backend = backend(exercise);
        Ok(requirements)
    }

    fn find(&self, need: Need) -> Result<Variables> {
        self.found.borrow_mut().entry(need).or_insert_with(|| need.find(self.setting)).clone()
    }
}

/// The backend that the exercise's needs call for, if it uses a device.
pub(crate) fn backend(exercise: &Exercise) -> Option<Backend> {
    let by_need = [
        (Need::Cuda, Backend::Cuda),
        (Need::Rocm, Backend::Hip),
        (Need::Opencl, Backend::OpenCl),
        (Need::Pocl, Backend::OpenCl),
    ];
    by_need.into_iter().find(|&(need, _)| exercise.has(need)).map(|(_, backend)| backend)
}

impl Need {
    fn find(self, setting: &Setting) -> Result<Variables> {
        let env = &setting.env;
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
                describe_mpi("OTHER_MPI", env, &second_mpi(env, first)?)
            }
            Self::CrayStandIn => programs(
                &["mpicc.mpich", "mpirun.mpich"],
                "install Debian's mpich and libmpich-dev",
            ),
            Self::Opencl => opencl_driver(env, "").map(|_| Vec::new()),
            Self::Pocl => Ok(vec![path("POCL_ICD", &opencl_driver(env, "pocl")?)]),
            Self::Lmod => {
                let init = machine::module_init_script(env)
                    .filter(|init| init.to_string_lossy().contains("lmod"));
                Ok(vec![path(
                    "LMOD_INIT",
                    &init.ok_or(Failure::unavailable("found no Lmod").fix("install lmod"))?,
                )])
            }
            Self::Slurm => {
                let fix = "install slurmctld, slurmd, slurm-client and munge, and run as root";
                programs(
                    &["/usr/sbin/slurmctld", "/usr/sbin/slurmd", "/usr/sbin/munged", "srun"],
                    fix,
                )?;
                let allowed = env.output("unshare", &["--net", "true"]).map(|_| Vec::new());
                allowed
                    .ok_or(Failure::unavailable("this user may not start a private Slurm").fix(fix))
            }
            Self::Cuda => {
                let cuda = Cuda::find(env)?;
                Ok(vec![
                    path("CUDA_HOME", &cuda.root),
                    path("CUDA_INCLUDE", &cuda.include_dir),
                    path("CUDA_LIB_DIR", &cuda.lib_dir),
                    path("NVCC", &cuda.nvcc.path),
                    arch("CUDA_ARCH", env, Vendor::Nvidia, "sm_80"),
                ])
            }
            Self::Rocm => {
                let rocm = Rocm::find(env)?;
                Ok(vec![
                    path("ROCM_ROOT", &rocm.root),
                    path("ROCM_LIB_DIR", rocm.runtime(env)?.dir()),
                    path("HIPCC", &rocm.compiler(env)?.path),
                    arch("HIP_ARCH", env, Vendor::Amd, "gfx942"),
                ])
            }
            Self::Nccl => collectives("NCCL", env, Vendor::Nvidia),
            Self::Rccl => collectives("RCCL", env, Vendor::Amd),
            Self::NvidiaGpu => gpu(env, Vendor::Nvidia),
            Self::AmdGpu => gpu(env, Vendor::Amd),
        }
    }
}

fn path(name: impl Into<String>, value: &Path) -> (String, String) {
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
    let wrappers =
        env.get("BOOTCAMP_OTHER_MPICC").into_iter().chain(["mpicc.openmpi", "mpicc.mpich"]);
    let mut others = wrappers.filter_map(|wrapper| Mpi::of_wrapper(env, wrapper));
    let open_mpi = toolkits::MpiKind::OpenMpi;
    let other = others.find(|other| {
        (other.kind == open_mpi) != (first.kind == open_mpi) && other.launcher(env).is_some()
    });
    other.filter(|_| first.launcher(env).is_some()).ok_or_else(|| {
        Failure::unavailable(format!("found no second MPI beside {}", first.kind))
            .fix("install both libopenmpi-dev and libmpich-dev, or name the other's mpicc in BOOTCAMP_OTHER_MPICC")
    })
}

fn opencl_driver(env: &Env, name: &str) -> Result<std::path::PathBuf> {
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

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Need {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}
