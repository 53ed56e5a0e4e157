use proptest::{prelude::*, test_runner::RngSeed};

use super::{archs, options::Options};
use crate::build::{Input, Stage};

fn strings(line: &str) -> Vec<String> {
    shlex::split(line).unwrap()
}

fn hipcc(line: &str) -> Options {
    Options::parse(strings(line), true).unwrap()
}

fn clang(line: &str) -> Options {
    Options::parse(strings(line), false).unwrap()
}

fn gpu_sources(options: &Options) -> Vec<&str> {
    let inputs = options.build.inputs.iter();
    inputs
        .filter_map(|input| if let Input::Gpu(path) = input { Some(&**path) } else { None })
        .collect()
}

#[test]
fn hipcc_takes_all_cpp_for_hip_and_clang_only_what_it_is_told() {
    assert_eq!(gpu_sources(&hipcc("a.cpp b.hip c.cu d.c e.o")), ["a.cpp", "b.hip", "c.cu"]);
    assert_eq!(gpu_sources(&hipcc("-x c++ a.cpp")), [""; 0]);
    assert_eq!(gpu_sources(&clang("a.cpp b.hip -xhip c.cu -x none d.cpp")), ["b.hip", "c.cu"]);
}

#[test]
fn each_flag_reaches_only_the_commands_that_need_it() {
    let line = "-I inc -O2 -fopenmp -MD -MF a.d -Xarch_device -DON_GPU -L lib a.hip -lm -oapp";
    let build = hipcc(line).build;
    assert_eq!(build.flags.all, ["-I", "inc", "-O2"]);
    assert_eq!(build.flags.host, ["-fopenmp"]);
    assert_eq!(build.flags.device, ["-DON_GPU"]);
    assert_eq!(build.flags.dependencies, ["-MD", "-MF", "a.d"]);
    let flag = |word: &str| Input::Flag(word.into());
    assert_eq!(build.inputs, [flag("-Llib"), Input::Gpu("a.hip".into()), flag("-lm")]);
    assert_eq!(build.output.unwrap(), "app");
}

#[test]
fn the_earliest_stage_wins() {
    assert_eq!(hipcc("-E -c a.hip").build.stage, Stage::Preprocess);
    assert_eq!(hipcc("-c -MM a.hip").build.stage, Stage::Preprocess);
    assert_eq!(clang("--cuda-device-only -c a.hip").build.stage, Stage::DeviceCode("hipfb"));
    assert_eq!(hipcc("-MD a.hip").build.stage, Stage::Link);
}

#[test]
fn plain_clang_gets_no_flag_about_gpus() {
    let options = clang("--offload-arch=gfx942 --hip-link a.o -fgpu-rdc --offload-compress -o app");
    assert_eq!(options.for_plain_clang, ["a.o", "-o", "app"]);
    assert!(options.hip_link);
    // -fgpu-rdc asks for a link of the objects' device code, which plain clang cannot do.
    assert!(!options.is_for_plain_clang());
    assert!(clang("--hip-link a.o").is_for_plain_clang());
}

#[test]
fn a_response_file_is_read_in_place_and_may_not_name_itself() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let argument = format!("@{}", file.path().display());
    std::fs::write(&file, "\u{feff}'my file.hip'\r\n-lm\r\n").unwrap();
    let options = Options::parse(vec![argument.clone(), "b.hip".into()], true).unwrap();
    assert_eq!(options.for_plain_clang, ["my file.hip", "-lm", "b.hip"]);

    std::fs::write(&file, &argument).unwrap();
    let refusal = |argument: &str| Options::parse(vec![argument.into()], true).unwrap_err();
    assert!(refusal(&argument).what().ends_with("includes itself"));
    assert!(refusal("@/dev/zero").what().ends_with("over 16 MiB"));
}

#[test]
fn target_ids_are_checked_and_put_in_order() {
    let resolve = |line| archs::resolve(&strings(line)).map_err(|failure| failure.to_string());
    let resolved = resolve("gfx942 gfx90a:xnack+:sramecc- gfx942 gfx1100").unwrap();
    assert_eq!(resolved, ["gfx1100", "gfx90a:sramecc-:xnack+", "gfx942"]);
    assert!(resolve("gfx90a:xnack+ gfx90a:xnack-").is_ok());
    for id in ["gfx9999", "sm_90", "''", "gfx1100:xnack+", "gfx90a:xnack", "gfx90a:xnack+:xnack-"] {
        assert!(resolve(id).unwrap_err().starts_with("invalid target ID"), "{id}");
    }
    assert!(resolve("gfx90a gfx90a:xnack+").unwrap_err().starts_with("invalid offload arch comb"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_command_line_panics(
        words in prop::collection::vec("-{0,2}(o|x|M|I|Xarch_host|offload-arch=|é)?[a-z:+=,.é]{0,5}", 0..6),
        is_hipcc: bool,
    ) {
        if let Ok(options) = Options::parse(words, is_hipcc) {
            let _ = archs::resolve(&options.build.archs);
        }
    }

    #[test]
    fn a_command_with_no_gpu_flag_reaches_clang_unchanged(
        parts in prop::collection::vec("[a-c]\\.(c|cpp|o)|-[lLID] ?[a-c]|-O[0-3]|-c|-o app|-Xlinker -x", 0..8),
    ) {
        let line = parts.join(" ");
        let options = clang(&line);
        prop_assert!(!options.build.has_gpu_source());
        prop_assert_eq!(options.for_plain_clang, strings(&line));
    }
}
