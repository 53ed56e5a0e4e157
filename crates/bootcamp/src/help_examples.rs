//! Tests that every verb's `--help` explains its arguments, and has an example that parses.

use clap::Command;

fn command() -> Command {
    crate::command_with_steps(&runner::Descriptions::read(None).unwrap())
}

/// Each visible verb below `command`, with the words that name it.
fn verbs(command: &Command, above: &[String]) -> Vec<(Vec<String>, Command)> {
    let of_one = |verb: &Command| {
        let names = [above, &[verb.get_name().into()]].concat();
        [verbs(verb, &names), vec![(names, verb.clone())]].concat()
    };
    command.get_subcommands().filter(|verb| !verb.is_hide_set()).flat_map(of_one).collect()
}

/// What a shell would hand to the command, for each line of `help` that starts it.
fn examples(help: &str) -> Vec<Vec<String>> {
    let (_, lines) = help.split_once("Example").unwrap_or_default();
    let is_for_shell = |word: &String| ["|", ">", ">>", "<", "&&", "2>&1"].contains(&&**word);
    let words = |line: &str| {
        let (before, typed) = line.split_at(line.find("bootcamp ")?);
        let typed = if before.ends_with('(') { typed.rsplit_once(')')?.0 } else { typed };
        let words = shlex::split(typed).unwrap_or_else(|| panic!("no shell reads `{typed}`"));
        Some(words.into_iter().take_while(|word| !is_for_shell(word)).collect())
    };
    lines.lines().filter_map(words).collect()
}

#[test]
fn every_verb_has_an_example_that_parses() {
    command().debug_assert();
    for (names, verb) in verbs(&command(), &[]) {
        let examples = examples(&verb.get_after_help().unwrap_or_default().to_string());
        let is_its_own = |words: &Vec<String>| words[1..].starts_with(&names);
        assert!(examples.iter().any(is_its_own), "{names:?} has no example of itself");
        for words in examples {
            if let Err(error) = command().try_get_matches_from(&words) {
                panic!("the example `{}` does not parse:\n{error}", words.join(" "));
            }
        }
    }
}

#[test]
fn every_verb_and_argument_says_what_it_is() {
    for (names, verb) in verbs(&command(), &[]) {
        assert!(verb.get_about().is_some(), "{names:?} has no help");
        for argument in verb.get_arguments().filter(|argument| !argument.is_hide_set()) {
            assert!(argument.get_help().is_some(), "{names:?}: {} has none", argument.get_id());
        }
    }
}
