//! The verb `completions`: a script with which a shell completes verbs, flags and steps.

use causes::Result;
use clap::{Arg, Args, Command, builder::PossibleValuesParser};
use clap_complete::Shell;
use runner::Descriptions;

use crate::{command_with_steps, descriptions, print};

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell that will read it
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(crate) fn print(self) -> Result {
        let descriptions = descriptions()?;
        let all = command_with_steps(&descriptions);
        // The generator would offer the hidden verbs too.
        let verbs = all.get_subcommands().filter(|verb| !verb.is_hide_set());
        let mut offered =
            Command::new("bootcamp").version(env!("CARGO_PKG_VERSION")).subcommands(verbs.map(
                |verb| verb.clone().mut_args(|arg| with_steps(arg, &descriptions, self.shell)),
            ));
        // The generator panics if it cannot write, as into a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut offered, "bootcamp", &mut script);
        print(&String::from_utf8_lossy(&script))
    }
}

/// Offers the steps as targets. Only bash goes on to offer files when no step matches, so the other
/// shells complete paths, and with them the steps' folders.
fn with_steps(argument: Arg, descriptions: &Descriptions, shell: Shell) -> Arg {
    if shell != Shell::Bash || !matches!(argument.get_id().as_str(), "target" | "targets") {
        return argument;
    }
    let steps = descriptions.steps().map(|step| step.name().to_owned());
    argument.value_parser(PossibleValuesParser::new(steps.chain(["bench".into()])))
}
