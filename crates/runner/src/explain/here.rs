//! What this machine and its site add to a cause's general fix.

use causes::{Cause, Result};
use machine::{BatchSystem, Config, Location, Site};
use toolkits::{Archs, Env, Gtl, Mpi, MpiKind, Vendor};

use super::installed;
use crate::{Setting, launch::pmi_plugin, quote, setting::module_load};

/// The machine that advice is for.
pub struct Here {
    env: Env,
    site: Option<Site>,
    /// Whether the site is another machine, so that what is installed on this one does not matter.
    elsewhere: bool,
}

impl Here {
    /// Looks at this shell as it is. It loads no module, as a missing module may be the cause.
    pub fn look(site: Option<&str>) -> Result<Self> {
        let env = Env::current();
        let config = Config::load(&env)?;
        let site = Site::find(&env, site.or(config.site.as_deref()))?;
        let elsewhere = site.as_ref().is_some_and(|site| site.is_here(&env) == Some(false));
        Ok(Self { env, site, elsewhere })
    }

    pub(super) fn of(setting: &Setting) -> Self {
        Self { env: setting.env.clone(), site: setting.site.clone(), elsewhere: false }
    }

    /// Commands and facts for `cause`, which `evidence` showed. Empty if nothing here bears on it.
    pub fn advice(&self, cause: Cause, evidence: &str) -> Vec<String> {
        let installed =
            if self.elsewhere { None } else { installed::advice(&self.env, cause, evidence) };
        let lines = [self.modules(cause), installed, self.gpu_flags(cause), self.launch(cause)];
        lines.into_iter().flatten().map(|line| line.replace(char::is_control, "")).collect()
    }

    fn modules(&self, cause: Cause) -> Option<String> {
        use Cause::*;
        let loaded = if self.elsewhere { Vec::new() } else { machine::loaded_modules(&self.env) };
        let site = self.site.as_ref().filter(|site| !site.modules.is_empty());
        match cause {
            ModuleConflict | ModulePrerequisiteMissing if !loaded.is_empty() => {
                Some(format!("these modules are loaded: {}", loaded.join(" ")))
            }
            ModuleUnknown
            | ModulePrerequisiteMissing
            | ModuleConflict
            | MpiHeaderMissing
            | MpiNotFoundByBuild
            | MpiNotLinked
            | MpiAbiMix
            | GpuHeaderMissing
            | GpuCompilerNotFound
            | CmakeGpuPackageNotFound
            | LinkLibraryNotFound
            | SharedLibraryNotFound
            | RocmDeviceLibsMissing
            | RocmVersionMix
            | CudaVersionMix
            | CrayGtlNotLinked => site
                .filter(|site| {
                    let wanted = machine::prefer_loaded_versions(&self.env, &site.modules);
                    wanted.iter().any(|module| !loaded.contains(module))
                })
                .map(|site| format!("on {}: {}", site.name, module_load(&site.modules))),
            _ => None,
        }
    }

    /// Flags that depend on which GPU the job will get.
    fn gpu_flags(&self, cause: Cause) -> Option<String> {
        use Cause::*;
        Some(match cause {
            GpuArchMismatch | GpuArchUnset | GpuArchUnknownToCompiler | PtxTooNew => {
                let archs = self.archs()?;
                format!("the GPU is {archs}: compile with {}", archs.compiler_flags().join(" "))
            }
            CmakeGpuArchUnset => format!("add {}", quote(&self.archs()?.cmake_option())),
            CrayGtlNotLinked => {
                let [dirs, libs] = Gtl::variables(self.archs()?.names().first()?);
                format!("link with ${dirs} ${libs}")
            }
            MpiNotGpuAware => {
                let kind = self.mpi_kind()?;
                let switch = kind.gpu_switch_text(self.archs()?.vendor());
                let advice = format!("if this {kind} has GPU support: export {switch}");
                // MPICH's switch is on unless someone turns it off.
                (!switch.is_empty() && kind != MpiKind::Mpich).then_some(advice)?
            }
            _ => return None,
        })
    }

    /// What to ask of the scheduler.
    fn launch(&self, cause: Cause) -> Option<String> {
        use {BatchSystem::*, Cause::*};
        let of_site = self.site.as_ref().and_then(|site| site.batch_system());
        let scheduler = || of_site.or_else(|| Location::detect(&self.env).batch_system());
        let gpus = self.site.as_ref().and_then(|site| Some((&site.name, site.gpus_per_node?)));
        Some(match cause {
            PmiMismatch | RanksAreSingletons => {
                match (scheduler()?, self.mpi_kind().and_then(pmi_plugin)) {
                    (Slurm, Some(plugin)) => format!("launch with srun --mpi={plugin}"),
                    (Slurm, None) => "launch with srun".into(),
                    (Flux, _) => "launch with flux run".into(),
                    (Pbs, _) if self.mpi_kind() == Some(MpiKind::CrayMpich) => {
                        "inside a job, launch with PALS: mpiexec -n RANKS --ppn RANKS_PER_NODE".into()
                    }
                    _ => "inside a job, launch with the mpirun of the program's own MPI".into(),
                }
            }
            NoGpuVisible | CudaDriverLibraryMissing => {
                match (scheduler()?, gpus.map_or(1, |gpus| gpus.1)) {
                    (_, 0) => format!("{} has no GPUs", gpus?.0),
                    (Slurm, count) => {
                        format!("get a GPU node with srun --nodes=1 --gpus-per-node={count}")
                    }
                    (Flux, _) => "get a GPU node with flux alloc --nodes=1 --exclusive".into(),
                    (Pbs, count) => {
                        let of_site = self.site.as_ref().and_then(|site| site.pbs_chunk.clone());
                        let chunk = of_site.unwrap_or(format!("ngpus={count}"));
                        format!("get a GPU node with qsub -I -l {}", quote(&format!("select=1:{chunk}")))
                    }
                    (Lsf, count) => format!("get a GPU node with bsub -Is -gpu num={count} bash"),
                    _ => return None,
                }
            }
            NotEnoughSlots => match scheduler() {
                Some(Slurm) => "give salloc or sbatch an --ntasks as large as mpirun's -n".into(),
                Some(Flux) => "launch with flux run".into(),
                Some(Pbs) => "give qsub a select whose mpiprocs add up to mpirun's -n, and give mpirun --hostfile $PBS_NODEFILE".into(),
                Some(Lsf) => "give bsub an -n as large as mpirun's".into(),
                Some(_) => return None,
                None => {
                    format!("this machine has {} CPUs", std::thread::available_parallelism().ok()?)
                }
            },
            SlurmGresInvalid
            | ResourceRequestUnsatisfiable
            | GpuIndexOutOfRange
            | NcclDuplicateGpu => {
                gpus.map(|(site, count)| format!("a node of {site} has {count} GPU(s)"))?
            }
            _ => return None,
        })
    }

    /// The GPU that jobs run on. `BOOTCAMP_ARCH` is ignored, as its value may be the mistake.
    fn archs(&self) -> Option<Archs> {
        let of_site = self.site.as_ref().and_then(|site| site.arch.clone());
        if of_site.is_some() || self.elsewhere {
            return of_site;
        }
        let present = |vendor| toolkits::gpus_present(&self.env, vendor).join(",").parse().ok();
        Vendor::ALL.into_iter().find_map(present).or_else(|| Archs::of_cray_target(&self.env))
    }

    fn mpi_kind(&self) -> Option<MpiKind> {
        let loaded = Mpi::find(&self.env).ok().filter(|_| !self.elsewhere);
        loaded.map(|mpi| mpi.kind).or(self.site.as_ref().and_then(|site| site.mpi))
    }
}
