//! Adds the flags that the steps declare to `run` and its kin, so that this command names none.

use std::ffi::OsString;

use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, parser::ValueSource, value_parser,
};
use runner::{Description, Descriptions};

/// Starts the id of each such argument, to tell it from the command's own.
const PREFIX: &str = "step flag ";

/// The steps' flags that were given, each with its value if it takes one.
pub(crate) struct StepFlags {
    pub(crate) given: Vec<(String, Option<OsString>)>,
}

/// Only a flag's name and whether it takes a value matter here. The step that is run checks the rest.
pub(crate) fn add_to(mut verb: Command, descriptions: &Descriptions) -> Command {
    for flag in descriptions.steps().flat_map(Description::flags) {
        let name = flag.name();
        if verb.get_arguments().any(|known| known.get_long() == Some(name)) {
            continue;
        }
        let has_it = |step: &&Description| step.flags().iter().any(|other| other.name() == name);
        let owners: Vec<String> =
            descriptions.steps().filter(has_it).map(Description::short_name).collect();
        let arg = Arg::new(format!("{PREFIX}{name}"))
            .long(name.to_owned())
            .help(format!("{}: {}", owners.join(", "), flag.help()))
            .help_heading("The steps' own flags");
        verb = verb.arg(if flag.takes_value() {
            arg.value_name(flag.value_name()).value_parser(value_parser!(OsString))
        } else {
            arg.action(ArgAction::SetTrue)
        });
    }
    verb
}

impl FromArgMatches for StepFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let of_step = |id: &clap::Id| {
            let (id, name) = (id.as_str(), id.as_str().strip_prefix(PREFIX)?);
            let value = matches.try_get_one::<OsString>(id).ok().flatten().cloned();
            (matches.value_source(id) == Some(ValueSource::CommandLine))
                .then(|| (name.into(), value))
        };
        Ok(Self { given: matches.ids().filter_map(of_step).collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// The arguments come from [`add_to`], as reading them from the course can fail.
impl Args for StepFlags {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
