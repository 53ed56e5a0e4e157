//! `--simulate-gpus`: a setting whose builds and launches use the simulator in place of any GPU.
//!
//! The practice cluster needs none of this. Its modules load the simulator's toolkits, and its
//! scheduler hands out their GPUs.

use std::mem;

use causes::{Failure, Result};
use toolkits::{Archs, Backend, Vendor};

use crate::{Program, Setting, Simulator, command_line::CommandLine, program::Source};

/// The variables that a build needs. The others only let a shell find the simulator's programs.
const FOR_BUILD: [&str; 8] = [
    "ROCM_PATH",
    "HIP_PATH",
    "HIP_PLATFORM",
    "RCCL_ROOT",
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_ROOT",
    "NCCL_HOME",
];
const FOR_RUN: [&str; 4] = ["BOOTCAMP_SIMULATED_GPUS", ARCH, CHECKS, "LD_LIBRARY_PATH"];
const ARCH: &str = "BOOTCAMP_SIMULATED_ARCH";
const CHECKS: &str = "BOOTCAMP_SIMULATOR_CHECKS";
/// A scheduler sets these to hide every GPU from a job that asked for none.
const VISIBLE_DEVICES: [&str; 3] =
    ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"];

/// What `--simulate-gpus` changed in a [`Setting`].
#[derive(Clone, Debug)]
pub(crate) struct Simulation {
    /// The backend, unless the flags or the program's source name one.
    pub(crate) default_backend: Backend,
    /// Each vendor whose toolkit is loaded, with the number of its GPUs on a node.
    pub(crate) gpus: Vec<(Vendor, u32)>,
    /// The names of the environment variables that load the simulator.
    variables: Vec<&'static str>,
    /// False in a dry run before the simulator's first use.
    pub(crate) is_installed: bool,
}

impl Setting {
    /// Makes this setting build for the simulator, and run on `gpus` of its GPUs on each node.
    ///
    /// `program` decides the vendor, if there is one. `prepare` returns the built simulator, and is
    /// called only if the program can use it.
    pub fn simulate_gpus(
        &mut self,
        gpus: u32,
        program: Option<&Program>,
        prepare: impl FnOnce(&Self) -> Result<Simulator>,
    ) -> Result {
        if self.plans_for_other_machine {
            return Err(Failure::usage(
                "the simulator is built on the machine that runs it, and this plan is for another",
            )
            .fix("run the same command there, or leave out --site"));
        }
        // The config file describes this machine's real GPU.
        (self.request.backend, self.request.arch) = self.typed_gpu.clone();
        let vendors = self.vendors_to_simulate(program)?;
        if vendors.is_empty() {
            self.simulation = None;
            self.note("Simulator: not used, as this program has no GPU code");
            return Ok(());
        }
        let simulator = prepare(self)?;
        for &vendor in &vendors {
            self.load_simulator(&simulator, vendor, gpus);
        }
        let kinds = vendors
            .iter()
            .map(|&vendor| format!("{vendor} {}", toolkits::simulated_arch(&self.env, vendor)));
        self.note(format_args!(
            "Simulator: the CPU plays {gpus} GPU(s), {}, so timings mean nothing",
            kinds.collect::<Vec<_>>().join(" or ")
        ));
        if !simulator.is_installed() {
            self.note(
                "A real run would build the simulator first, and add its folders to these commands",
            );
        }
        Ok(())
    }

    /// A copy of this setting, as `--simulate-gpus` makes it for a program of `vendor`.
    pub fn with_simulator(&self, simulator: &Simulator, vendor: Vendor, gpus: u32) -> Self {
        let mut copy = self.unprobed_copy();
        (copy.request.backend, copy.request.arch) = (None, None);
        copy.simulation = Some(Simulation::new(vendor.backend()));
        copy.load_simulator(simulator, vendor, gpus);
        copy
    }

    /// Whether a build for `backend` uses the simulator, by the flag or by a loaded toolkit.
    pub fn simulates(&self, backend: Option<Backend>) -> bool {
        match backend.map(|backend| backend.vendor(&self.env)) {
            Some(Some(vendor)) => {
                self.simulation.is_some() || toolkits::simulates(&self.env, vendor)
            }
            Some(None) => false,
            None => self.simulation.is_some(),
        }
    }

    /// A project or a command that does not show its vendor gets both.
    fn vendors_to_simulate(&mut self, program: Option<&Program>) -> Result<Vec<Vendor>> {
        let of_node = self.env.get(ARCH).map(str::parse::<Archs>).transpose();
        let of_node = of_node.map_err(|why| Failure::usage(why).at(ARCH))?;
        let of_node = of_node.map(|arch| arch.vendor().backend());
        let mut backend = None;
        // A project may offer only one of the two.
        for default in of_node.into_iter().chain([Backend::Hip, Backend::Cuda]) {
            self.simulation = Some(Simulation::new(default));
            backend = match program {
                Some(program) => program.backend_to_simulate(self)?,
                None => Some(crate::build::BackendChoice::of(self, None)?.backend),
            };
            if backend.is_some() {
                break;
            }
        }
        let of_arch = self.request.arch.as_ref().map(|arch| arch.vendor().backend());
        let is_of_course = program.is_some_and(|program| program.as_course_program().is_some());
        match backend.or(self.request.backend).or(of_arch).or(of_node) {
            _ if is_of_course && backend.is_none() => Ok(Vec::new()),
            Some(Backend::OpenCl) => Err(Failure::usage(
                "the simulator runs HIP and CUDA, and this would be built for OpenCL",
            )
            .fix("leave out --simulate-gpus, as OpenCL runs on the CPU through PoCL")
            .fix("for a step or a project that has them, use --backend hip or --backend cuda")),
            Some(Backend::Hip) => Ok(vec![Vendor::Amd]),
            Some(Backend::Cuda) => Ok(vec![Vendor::Nvidia]),
            None => Ok(vec![Vendor::Amd, Vendor::Nvidia]),
        }
    }

    fn load_simulator(&mut self, simulator: &Simulator, vendor: Vendor, gpus: u32) {
        let Some(simulation) = &mut self.simulation else { return };
        simulation.gpus.push((vendor, gpus));
        simulation.is_installed = simulator.is_installed();
        let checks = self.env.get(CHECKS).map(|value| (CHECKS, value.to_owned()));
        for (name, value) in simulator.variables(&self.env, vendor, gpus).into_iter().chain(checks)
        {
            self.env.set(name, value);
            if !simulation.variables.contains(&name) {
                simulation.variables.push(name);
            }
        }
    }

    /// Names the simulator's toolkits in a build's command, so that it also works when it is pasted.
    pub(crate) fn add_simulator_to_build(&self, command: &mut CommandLine) {
        self.add_simulator_variables(command, |name| FOR_BUILD.contains(&name));
    }

    /// Does the same for a user's command, which may compile as well as run.
    pub(crate) fn add_simulator_to_command(&self, command: &mut CommandLine) {
        self.add_simulator_variables(command, |_| true);
    }

    /// Makes the simulator's variables reach each rank of `program`, whatever starts it.
    pub(crate) fn add_simulator_to_launch(&self, program: &mut CommandLine) {
        let Some(simulation) = &self.simulation else { return };
        self.add_simulator_variables(program, |name| FOR_RUN.contains(&name));
        if self.runs_here() && self.request.job.launcher_args.is_empty() {
            return;
        }
        // Launchers differ in what they pass to another node, but each can start `env` there.
        let (ours, others): (Vec<_>, Vec<_>) = mem::take(&mut program.env)
            .into_iter()
            .partition(|(name, _)| simulation.variables.contains(&name.as_str()));
        let mut wrapper = vec!["env".to_owned()];
        if !self.runs_here() {
            wrapper.extend(VISIBLE_DEVICES.iter().flat_map(|&name| ["-u".into(), name.into()]));
        }
        wrapper.extend(ours.iter().map(|(name, value)| format!("{name}={value}")));
        *program = CommandLine { env: others, ..mem::take(program) }.under(wrapper);
    }

    fn add_simulator_variables(&self, command: &mut CommandLine, is_wanted: fn(&str) -> bool) {
        let names = self.simulation.iter().flat_map(|simulation| &simulation.variables);
        for name in names.filter(|name| is_wanted(name)) {
            command.set_env(name, self.env.get(name).unwrap_or_default());
        }
    }
}

impl Simulation {
    fn new(default_backend: Backend) -> Self {
        Self { default_backend, gpus: Vec::new(), variables: Vec::new(), is_installed: false }
    }
}

impl Program {
    /// Like `backend`, and for a program that is already built, the backend that it links.
    fn backend_to_simulate(&self, setting: &Setting) -> Result<Option<Backend>> {
        if !matches!(self.source, Source::Executable { .. } | Source::Command(_)) {
            return Ok(self.backend(setting)?.map(|choice| choice.backend));
        }
        let binary = self.binary(setting)?;
        if binary.has_real_gpu_code {
            let name = files::name_of(binary.inspected());
            return Err(Failure::usage(format!(
                "{name} holds code for a real GPU, which the simulator cannot run"
            ))
            .because(causes::Cause::SimulatorMix)
            .fix("name its source file or its project, which is then built for the simulator"));
        }
        Ok(binary.backend)
    }
}
