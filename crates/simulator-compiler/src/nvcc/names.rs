//! The names of nvcc's options, and how each takes its value.

use causes::{Failure, Result};

use crate::arguments::Arguments;

/// The long and the short name of each option that has no value.
#[rustfmt::skip]
const SWITCHES: &[(&str, &str)] = &[
    ("compile", "c"), ("device-c", "dc"), ("device-w", "dw"), ("device-link", "dlink"), ("link", "link"),
    ("lib", "lib"), ("run", "run"), ("preprocess", "E"), ("cubin", "cubin"), ("fatbin", "fatbin"),
    ("ptx", "ptx"), ("cuda", "cuda"), ("optix-ir", "optix-ir"), ("ltoir", "ltoir"),
    ("generate-dependencies", "M"), ("generate-nonsystem-dependencies", "MM"),
    ("generate-dependencies-with-compile", "MD"), ("generate-nonsystem-dependencies-with-compile", "MMD"),
    ("generate-dependency-targets", "MP"),
    ("debug", "g"), ("device-debug", "G"), ("profile", "pg"), ("shared", "shared"), ("disable-warnings", "w"),
    ("use_fast_math", "use_fast_math"), ("Wreorder", "Wreorder"),
    ("Wno-deprecated-declarations", "Wno-deprecated-declarations"),
    ("extended-lambda", "extended-lambda"), ("expt-extended-lambda", "expt-extended-lambda"),
    ("expt-relaxed-constexpr", "expt-relaxed-constexpr"),
    ("forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"),
    ("forward-unknown-to-host-linker", "forward-unknown-to-host-linker"),
    ("forward-unknown-opts", "forward-unknown-opts"),
    ("verbose", "v"), ("dryrun", "dryrun"), ("version", "V"), ("help", "h"),
    ("list-gpu-code", "code-ls"), ("list-gpu-arch", "arch-ls"),
    // The rest tune real GPU code or nvcc's own messages, and change nothing here.
    ("generate-line-info", "lineinfo"), ("m64", "m64"), ("keep", "keep"), ("save-temps", "save-temps"),
    ("allow-unsupported-compiler", "allow-unsupported-compiler"), ("resource-usage", "res-usage"),
    ("dlink-time-opt", "dlto"), ("lto", "lto"), ("restrict", "restrict"), ("source-in-ptx", "src-in-ptx"),
    ("extra-device-vectorization", "extra-device-vectorization"), ("no-compress", "no-compress"),
    ("no-device-link", "nodlink"), ("display-error-number", "err-no"), ("objdir-as-tempdir", "objtemp"),
    ("Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"),
    ("Wdefault-stream-launch", "Wdefault-stream-launch"), ("Wmissing-launch-bounds", "Wmissing-launch-bounds"),
    ("Wext-lambda-captures-this", "Wext-lambda-captures-this"),
];

/// The same for each option that has one.
#[rustfmt::skip]
const WITH_VALUE: &[(&str, &str)] = &[
    ("output-file", "o"), ("x", "x"), ("std", "std"), ("optimize", "O"), ("options-file", "optf"),
    ("include-path", "I"), ("system-include", "isystem"), ("pre-include", "include"),
    ("define-macro", "D"), ("undefine-macro", "U"), ("library", "l"), ("library-path", "L"),
    ("dependency-output", "MF"), ("dependency-target-name", "MT"),
    ("gpu-architecture", "arch"), ("gpu-code", "code"), ("generate-code", "gencode"),
    ("compiler-bindir", "ccbin"), ("compiler-options", "Xcompiler"), ("linker-options", "Xlinker"),
    ("cudart", "cudart"), ("relocatable-device-code", "rdc"), ("default-stream", "default-stream"),
    ("Werror", "Werror"), ("fmad", "fmad"), ("ftemplate-depth", "ftemplate-depth"), ("run-args", "run-args"),
    // The rest change nothing here.
    ("ptxas-options", "Xptxas"), ("nvlink-options", "Xnvlink"), ("cudafe-options", "Xcudafe"),
    ("fatbin-options", "Xfatbin"), ("maxrregcount", "maxrregcount"), ("machine", "m"), ("threads", "t"),
    ("ftz", "ftz"), ("prec-div", "prec-div"), ("prec-sqrt", "prec-sqrt"), ("dopt", "dopt"),
    ("keep-dir", "keep-dir"), ("cudadevrt", "cudadevrt"), ("split-compile", "split-compile"),
    ("diag-suppress", "diag-suppress"), ("diag-warn", "diag-warn"), ("diag-error", "diag-error"),
    ("compress-mode", "compress-mode"), ("ftemplate-backtrace-limit", "ftemplate-backtrace-limit"),
    ("static-global-template-stub", "static-global-template-stub"),
    ("device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility"),
];

/// The options whose value may follow with nothing between, as in `-lm`.
const JOINED: [&str; 6] = ["I", "D", "U", "l", "L", "O"];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Argument {
    File(String),
    /// An option's short name, and its value. That of a switch is empty.
    Option(&'static str, String),
    Unknown(String),
}

/// Reads the next file or option.
pub(super) fn next(arguments: &mut Arguments) -> Result<Option<Argument>> {
    let Some(word) = arguments.next() else { return Ok(None) };
    let Some(rest) = word.strip_prefix('-') else { return Ok(Some(Argument::File(word))) };
    let look_up = |table: &[(&str, &'static str)], name: &str| {
        let is_it = |(long, short): &&(&str, &str)| match name.strip_prefix('-') {
            Some(name) => name == *long,
            None => name == *short,
        };
        table.iter().find(is_it).map(|(_, short)| *short)
    };
    let with_equals = rest.split_once('=');
    let joined = JOINED.into_iter().find_map(|name| Some((name, rest.strip_prefix(name)?)));
    let (name, value) = if let Some(name) = look_up(SWITCHES, rest) {
        (name, String::new())
    } else if let Some(name) = look_up(WITH_VALUE, rest) {
        let missing = Failure::new(format!("argument expected after '{word}'"));
        (name, arguments.next().ok_or(missing)?)
    } else if let Some((name, value)) =
        with_equals.and_then(|(name, value)| Some((look_up(WITH_VALUE, name)?, value))).or(joined)
    {
        (name, value.to_owned())
    } else {
        return Ok(Some(Argument::Unknown(word)));
    };
    Ok(Some(Argument::Option(name, value)))
}

/// Splits a list at its commas, except at those that are escaped or in quotation marks.
pub(super) fn split_list(list: &str) -> Vec<String> {
    let (mut items, mut item, mut in_quotes) = (Vec::new(), String::new(), false);
    let mut characters = list.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.peek() == Some(&',') => item.extend(characters.next()),
            ',' if !in_quotes => items.push(std::mem::take(&mut item)),
            _ => {
                in_quotes ^= character == '"';
                item.push(character);
            }
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// The error for a value that is none of an option's choices.
pub(super) fn undefined_value(short_name: &str, value: &str) -> Failure {
    let long_name = WITH_VALUE.iter().find(|(_, short)| *short == short_name);
    let name = long_name.map_or(short_name, |(long, _)| long);
    Failure::new(format!("Value '{value}' is not defined for option '{name}'"))
}
