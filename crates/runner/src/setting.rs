//! What the user asked for, merged with their config file, their site and this machine.

use std::{fmt::Display, time::Duration};

use causes::Result;
use machine::{Config, JobSettings, Launcher, Location, Site};
use toolkits::{Archs, Backend, Env};

use crate::{
    Course, Reporter,
    command_line::{CommandLine, quote},
    probed::Probed,
    simulation::Simulation,
};

/// The flags that apply to any program. The config file, the site or the machine decides each `None`.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// How many ranks in all.
    pub ranks: Option<u32>,
    /// On how many nodes.
    pub nodes: Option<u32>,
    /// The backend.
    pub backend: Option<Backend>,
    /// The GPUs to compile for.
    pub arch: Option<Archs>,
    /// What starts the processes.
    pub launcher: Option<Launcher>,
    /// A site's name, or its file.
    pub site: Option<String>,
    /// Leaves the site's modules unloaded.
    pub no_modules: bool,
    /// What the scheduler is told.
    pub job: JobSettings,
    /// How long the program may run, once it has left the queue.
    pub timeout: Option<Duration>,
    /// Prints the commands, and runs none.
    pub dry_run: bool,
    /// Traces kernels as they are built and launched.
    pub verbose: bool,
}

/// Everything that a build or a launch depends on.
#[derive(Debug)]
pub struct Setting {
    /// The request, completed from the config file and then from the site's profile.
    pub request: Request,
    /// The site, if one was named or recognised.
    pub site: Option<Site>,
    /// The environment variables, after the site's modules are loaded.
    pub env: Env,
    /// [`Setting::location`], with a PBS or LSF machine counted as a workstation.
    #[deprecated(note = "use `Setting::location`, which also knows PBS and LSF")]
    #[allow(deprecated)]
    pub place: machine::Place,
    location: Location,
    /// Whether this is a dry run for a site that this machine is not part of.
    pub(crate) plans_for_other_machine: bool,
    /// The site's modules, in the versions that are used.
    pub(crate) modules: Vec<String>,
    /// `--backend` and `--arch` as they were given, with nothing from the config file.
    pub(crate) typed_gpu: (Option<Backend>, Option<Archs>),
    /// Set by `--simulate-gpus`.
    pub(crate) simulation: Option<Simulation>,
    pub(crate) probed: Probed,
    pub(crate) reporter: &'static dyn Reporter,
}

impl Setting {
    /// Reads the config file and the site, and loads the site's modules.
    ///
    /// All that is done with this setting is shown to `reporter`.
    pub fn load(mut request: Request, reporter: &'static dyn Reporter) -> Result<Self> {
        let env = Env::current();
        let config = Config::load(&env)?;
        let choice = request.site.as_deref().or(config.site.as_deref());
        let of_course = match (choice, Course::find(&env)) {
            (None, Ok(Course::Checkout { root, .. })) => Site::from_handout(&env, &root)?,
            _ => None,
        };
        let site = of_course.or(Site::find(&env, choice)?);
        request.job =
            request.job.or(config.job()).or(site.as_ref().map(Site::job).unwrap_or_default());
        request.launcher =
            request.launcher.or(config.launcher).or(site.as_ref().and_then(|site| site.launcher));
        let typed_gpu = (request.backend, request.arch.clone());
        // --arch implies a backend, so either flag overrules the config file's backend.
        if request.backend.is_none() && request.arch.is_none() {
            request.backend = config.backend;
        }
        let fits = |arch: &Archs| {
            request.backend.is_none_or(|backend| backend.vendor(&env) == Some(arch.vendor()))
        };
        request.arch = request.arch.take().or(config.arch.filter(fits));

        #[allow(deprecated)]
        let mut setting = Self {
            request,
            site: None,
            env,
            place: Location::Workstation.into(),
            location: Location::Workstation,
            plans_for_other_machine: false,
            modules: Vec::new(),
            typed_gpu,
            simulation: None,
            probed: Probed::default(),
            reporter,
        };
        if let Some(site) = &site {
            setting.apply_site(site)?;
        }
        let site_scheduler = site.as_ref().and_then(|site| site.batch_system());
        let location = match (Location::detect(&setting.env), site_scheduler) {
            (here, Some(scheduler))
                if here.batch_system() != Some(scheduler) || setting.plans_for_other_machine =>
            {
                Location::LoginNode(scheduler)
            }
            (here, _) => here,
        };
        setting.set_location(location);
        setting.site = site;
        Ok(setting)
    }

    /// A copy that has asked the machine nothing, so that its environment may still change.
    #[allow(deprecated)]
    pub(crate) fn unprobed_copy(&self) -> Self {
        Self {
            request: self.request.clone(),
            site: self.site.clone(),
            env: self.env.clone(),
            modules: self.modules.clone(),
            typed_gpu: self.typed_gpu.clone(),
            simulation: self.simulation.clone(),
            probed: Probed::default(),
            ..*self
        }
    }

    /// Workstation, login node or allocation.
    #[allow(deprecated)]
    pub fn location(&self) -> Location {
        // A caller may have assigned to the deprecated field.
        if self.place == self.location.into() { self.location } else { self.place.into() }
    }

    #[allow(deprecated)]
    pub(crate) fn set_location(&mut self, location: Location) {
        (self.location, self.place) = (location, location.into());
    }

    fn apply_site(&mut self, site: &Site) -> Result {
        let caveat =
            if site.shipped { " (a profile from public documentation, not run there)" } else { "" };
        self.note(format_args!("Site: {}{caveat}", site.name));
        let cannot_be_here = || {
            site.batch_system().is_some()
                && Location::detect(&self.env).batch_system() != site.batch_system()
        };
        self.plans_for_other_machine = self.request.dry_run
            && site.is_here(&self.env).map_or_else(cannot_be_here, |here| !here);

        if !self.request.no_modules {
            self.load_modules(&site.modules)?;
        }
        for (name, value) in &site.variables {
            // The user's own exports are kept, as their own modules are.
            if self.plans_for_other_machine || Env::current().raw(name).is_none() {
                self.note(format_args!("$ export {name}={}", quote(value)));
                self.env.set(name, value);
            }
        }
        Ok(())
    }

    fn load_modules(&mut self, wanted: &[String]) -> Result {
        let env = if self.plans_for_other_machine { &Env::default() } else { &self.env };
        self.modules = machine::prefer_loaded_versions(env, wanted);
        let loaded = machine::loaded_modules(env);
        let (kept, absent): (Vec<String>, Vec<String>) =
            self.modules.iter().cloned().partition(|module| loaded.contains(module));
        if !kept.is_empty() {
            self.note(format_args!("Already loaded, and kept: {}", kept.join(" ")));
        }
        if absent.is_empty() {
            return Ok(());
        }
        self.note(format_args!("$ {}", module_load(&absent)));
        if self.plans_for_other_machine {
            return Ok(());
        }
        match machine::load_modules(&self.env, &absent) {
            Ok((env, messages)) => {
                messages.lines().for_each(|line| self.note(line));
                self.env = env;
            }
            Err(failure) if self.request.dry_run => {
                self.note(format_args!(
                    "This plan is for another machine, as here {}",
                    failure.what()
                ));
                self.plans_for_other_machine = true;
            }
            Err(failure) => return Err(failure),
        }
        Ok(())
    }

    pub(crate) fn note(&self, text: impl Display) {
        self.reporter.note(&text.to_string());
    }

    /// `--arch`, or else the site's, if that suits `backend` and `BOOTCAMP_ARCH` is not set.
    pub(crate) fn named_arch(&self, backend: Option<Backend>) -> Option<&Archs> {
        let suits = |arch: &&Archs| {
            backend.is_none_or(|backend| backend.vendor(&self.env) == Some(arch.vendor()))
        };
        let of_site = self.site.as_ref().and_then(|site| site.arch.as_ref()).filter(suits);
        let of_site = of_site.filter(|_| self.simulation.is_none());
        self.request.arch.as_ref().or(of_site.filter(|_| self.env.get("BOOTCAMP_ARCH").is_none()))
    }

    /// The environment, with `BOOTCAMP_ARCH` set to the request's or the site's architecture.
    pub fn env_with_arch(&self) -> Env {
        let mut env = self.env.clone();
        if let Some(arch) = self.named_arch(self.request.backend) {
            env.set("BOOTCAMP_ARCH", arch.to_string());
        }
        env
    }

    /// The launcher that was chosen, or else the one that suits this place.
    pub(crate) fn launcher(&self) -> Launcher {
        self.request.launcher.unwrap_or(self.location().default_launcher())
    }

    pub(crate) fn in_allocation(&self) -> bool {
        matches!(self.location(), Location::Allocation(_))
    }

    /// Whether the processes start on this machine, with no scheduler to place them.
    pub(crate) fn runs_here(&self) -> bool {
        matches!(
            (self.launcher(), self.location()),
            (Launcher::Local, _) | (Launcher::Mpirun, Location::Workstation)
        )
    }

    /// Whether every rank is sure to run on this machine. A launcher's arguments may name other hosts.
    pub(crate) fn stays_on_this_node(&self) -> bool {
        let Request { nodes, job, .. } = &self.request;
        self.runs_here() && job.launcher_args.is_empty() && nodes.is_none_or(|nodes| nodes == 1)
    }
}

pub(crate) fn module_load(modules: &[String]) -> CommandLine {
    let mut command = CommandLine::new(["module", "load"]);
    command.args(modules);
    command
}

#[cfg(test)]
impl Setting {
    /// A setting that has read no file and probed nothing.
    #[allow(deprecated)]
    pub(crate) fn for_test(location: Location, env: &[(&str, &str)]) -> Self {
        Self {
            request: Request::default(),
            site: None,
            env: env.iter().copied().collect(),
            place: location.into(),
            location,
            plans_for_other_machine: false,
            modules: Vec::new(),
            typed_gpu: (None, None),
            simulation: None,
            probed: Probed::default(),
            reporter: &crate::Silent,
        }
    }
}
