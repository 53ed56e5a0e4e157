//! Sorts the flags of GCC and clang by which part of a build needs them.

/// The flags whose value is the next argument.
#[rustfmt::skip]
const WITH_VALUE: &[&str] = &[
    "-o", "-x", "-I", "-D", "-U", "-L", "-l", "-B", "-T", "-u", "-z", "-e", "-MF", "-MT", "-MQ", "-MJ",
    "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot", "-rpath", "-target",
    "--sysroot", "--param", "-mllvm", "-Xlinker", "-Xclang", "-Xassembler", "-Xpreprocessor",
    "-Xarch_host", "-Xarch_device", "-Xoffload-linker",
];

pub(crate) fn takes_value(flag: &str) -> bool {
    WITH_VALUE.contains(&flag)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It changes what the source means, so host and device code must agree on it.
    Language,
    /// It asks for a Makefile rule, which only one pass may write.
    Dependencies,
    /// Only the linker needs it, and its place among the inputs matters.
    Link,
    /// It has no meaning for device code.
    HostOnly,
    /// Any other, such as `-O2` or `-Wall`.
    Other,
}

pub(crate) fn kind_of(flag: &str) -> Kind {
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| flag.starts_with(prefix));
    let is_link =
        starts_with(&["-l", "-L", "-Wl,", "-static", "-shared", "-fuse-ld=", "--ld-path="])
            || starts_with(&["-rtlib=", "--rtlib=", "-unwindlib=", "--unwindlib=", "-nostdlib"])
            || [
                "-Xlinker",
                "-rpath",
                "-rdynamic",
                "-pie",
                "-no-pie",
                "-s",
                "-r",
                "-T",
                "-u",
                "-z",
                "-e",
            ]
            .contains(&flag);
    let is_host_only = starts_with(&["-march=", "-mtune=", "-mcpu=", "-mavx", "-msse", "-mfma"])
        || starts_with(&["-fopenmp", "-fsanitize", "-fprofile", "-flto", "-fvisibility"])
        || starts_with(&["-fstack-protector", "-finstrument-functions"])
        || ["-v", "-H", "-pg", "--coverage", "-fpie", "-fPIE", "-fno-pic", "-fno-pie"]
            .contains(&flag);
    if is_link {
        Kind::Link
    } else if is_host_only {
        Kind::HostOnly
    } else if flag.starts_with("-M") {
        Kind::Dependencies
    } else if starts_with(&["-I", "-D", "-U", "-i", "-std=", "--std=", "-pthread"]) {
        Kind::Language
    } else {
        Kind::Other
    }
}

/// A build's compiler flags, by where they apply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    /// For every command.
    pub(crate) all: Vec<String>,
    /// For host code, and for linking.
    pub(crate) host: Vec<String>,
    /// For both passes over GPU source. They come first, so the user's flags override them.
    pub(crate) gpu_source: Vec<String>,
    /// For device code.
    pub(crate) device: Vec<String>,
    /// `-MD` and its relatives.
    pub(crate) dependencies: Vec<String>,
}
