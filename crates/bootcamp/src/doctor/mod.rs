//! The verb `doctor`.

mod compilers;
mod json;
mod text;

use causes::{Failure, Result, Status};
use clap::Args;
use machine::{
    devices::View,
    health::{self, Check, Section, State},
};
use program_flags::device_ids;
use runner::{Course, Diagnosis, Request, Setting};
use toolkits::{Env, PROBE_TIMEOUT_VARIABLE};

use self::{compilers::Table, text::Style};
use crate::{
    console,
    devices::view_text,
    flags::{BuildFlags, LaunchFlags, SimulatorFlag},
    print, setup,
};

#[derive(Args)]
pub(crate) struct Doctor {
    /// Try every compiler and wrapper on PATH, and tabulate what each does unasked
    #[arg(long)]
    compilers: bool,
    /// Send a device buffer between two ranks, staged and direct, and compare it
    #[arg(long)]
    prove: bool,
    /// With --prove: the devices to use, as `devices` lists them
    #[arg(long, value_name = "ID", value_parser = device_ids, requires = "prove")]
    device: Option<String>,
    /// With --prove: try the direct path even if the MPI says that it cannot
    #[arg(long, requires = "prove")]
    force: bool,
    /// Print a full plain report, to paste into a support ticket
    #[arg(long, conflicts_with = "json")]
    report: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    launch: LaunchFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    simulator: SimulatorFlag,
}

impl Doctor {
    pub(crate) fn examine(self) -> Result {
        let Self { compilers, prove, device, force, report, json, launch, build, simulator } = self;
        let course = Course::find(&Env::current());
        if let (Ok(course), true) = (&course, prove) {
            setup::defer_to_older_pack(course, "prove")?;
        }
        let (mut setting, module_fault) = setting(launch.added_to(build.request()), prove)?;
        simulator.apply(&mut setting, None)?;
        limit_probes(&mut setting, prove)?;

        // Asked for alone, the table or the proof comes without the checklist.
        let mut diagnosis = if json || report || !(compilers || prove) {
            runner::diagnose(course.as_ref().ok(), &setting)?
        } else {
            Diagnosis::default()
        };
        if let Some(failure) = module_fault {
            let checks = vec![Check::failed("modules", State::Problem, failure)];
            diagnosis.sections.insert(0, Section { title: "Site".into(), checks });
        }
        let table = compilers.then(|| Table::of(&setting)).transpose()?;
        let mut status = Status::Failed;
        if prove {
            let course = course.map_err(no_course)?;
            let proof = runner::prove(&course, &setting, device, force)?;
            status = status_of(&proof);
            if !proof.checks.is_empty() {
                diagnosis.sections.push(proof);
            }
        }

        let table_text = table.iter().map(|table| table.text(report));
        print(&if json {
            format!("{:#}\n", json::value(&diagnosis, table.as_ref()))
        } else if report {
            let parts = [heading(), text::checklist(&diagnosis, Style::Report)];
            paragraphs(parts.into_iter().chain(table_text).chain(appendices(&setting.env)))
        } else {
            paragraphs(table_text.chain([text::checklist(&diagnosis, Style::of_stdout())]))
        })?;
        verdict(&diagnosis, status)
    }
}

/// A site's module that does not load is one more finding, and the rest is examined without it.
fn setting(mut request: Request, prove: bool) -> Result<(Setting, Option<Failure>)> {
    if prove {
        let ranks = *request.ranks.get_or_insert(request.nodes.unwrap_or(2).max(2));
        if ranks < 2 {
            return Err(Failure::usage("a transfer takes two ranks").fix("leave out -n"));
        }
    } else if request.dry_run || request.ranks.or(request.nodes).is_some() {
        return Err(Failure::usage(
            "-n, -N and --dry-run are for a launch, and only --prove makes one",
        )
        .fix("add --prove, or leave them out"));
    }
    match console::setting(request.clone()) {
        Err(failure) if failure.status() == Status::Unavailable && !prove => {
            Ok((console::setting(Request { no_modules: true, ..request })?, Some(failure)))
        }
        result => Ok((result?, None)),
    }
}

/// When no job is launched, `--timeout` limits each probe instead.
pub(crate) fn limit_probes(setting: &mut Setting, launches: bool) -> Result {
    if let Some(limit) = setting.request.timeout.filter(|_| !launches) {
        setting.env.set(PROBE_TIMEOUT_VARIABLE, limit.as_secs_f64().to_string());
    }
    setting.env.chosen_probe_timeout().map(drop)
}

fn no_course(failure: Failure) -> Failure {
    let what = format!("--prove needs a build, and {}", failure.what());
    failure.fixes().into_iter().fold(Failure::unavailable(what), Failure::fix)
}

/// The exit status is 1 if a transfer went wrong, and 3 if a path is only unavailable here.
fn status_of(proof: &Section) -> Status {
    let statuses =
        proof.checks.iter().filter_map(|check| Some(check.outcome.as_ref().err()?.status()));
    statuses.min_by_key(|&status| status as u8).unwrap_or(Status::Failed)
}

fn heading() -> String {
    format!("Report of bootcamp {} doctor\n", env!("CARGO_PKG_VERSION"))
}

fn appendices(env: &Env) -> [String; 2] {
    let view = View { variables: Vec::new(), ..View::of(env) };
    let variables = health::relevant_env_vars(env).join("\n");
    [format!("Devices\n{}", view_text(&view)), format!("Variables\n{variables}\n")]
}

fn paragraphs(parts: impl Iterator<Item = String>) -> String {
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn verdict(diagnosis: &Diagnosis, status: Status) -> Result {
    let checks = diagnosis.sections.iter().flat_map(|section| &section.checks);
    match checks.filter(|check| check.state == State::Problem).count() {
        0 => Ok(()),
        1 => Err(Failure::with_status(status, "doctor found a problem")),
        count => Err(Failure::with_status(status, format!("doctor found {count} problems"))),
    }
}
