//! The architectures and the errors expected here are those of the real nvcc 13.0.

use causes::Result;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{archs::SUPPORTED, check, choose_archs, options::Options};
use crate::build::{Build, Input, Stage};

fn parse(words: Vec<String>) -> Result<Build> {
    let mut options = Options::parse(words)?;
    options.classify_files()?;
    choose_archs(&mut options)?;
    check(&options.build)?;
    Ok(options.build)
}

fn nvcc(line: &str) -> Result<Build> {
    parse(shlex::split(line).unwrap())
}

#[test]
fn architectures_give_the_real_machine_code_and_ptx() {
    for (flags, expected) in [
        ("", "sm_75 compute_75"),
        ("-arch sm_80 -arch=sm_90", "sm_90 compute_90"),
        ("-arch=sm_90a", "sm_90a compute_90 compute_90a"),
        ("--gpu-architecture=compute_80", "compute_80"),
        ("-arch=compute_80 -code=sm_86,compute_80", "compute_80 sm_86"),
        ("-arch=sm_80 -gencode arch=compute_90,code=sm_90", "sm_80 compute_80 sm_90"),
        ("--generate-code=arch=compute_90,code=[compute_90,sm_90]", "sm_90 compute_90"),
        (r#"-gencode 'arch=compute_80,code="sm_80,sm_86"'"#, "sm_80 sm_86"),
        ("-arch=all-major", "sm_75 sm_80 sm_90 sm_100 sm_110 sm_120 compute_120"),
        ("-cubin -arch=sm_90", "sm_90"),
    ] {
        assert_eq!(nvcc(&format!("{flags} a.cu")).unwrap().archs.join(" "), expected, "{flags}");
    }
}

#[test]
fn mistakes_get_the_real_errors() {
    for (flags, expected) in [
        ("-fopenmp", "Unknown option '-fopenmp'"),
        ("-Wl,-rpath,lib", "Unknown option '-Wl,-rpath,lib'"),
        ("-arch=sm_70", "Unsupported gpu architecture 'sm_70'"),
        ("-arch=sm_80a", "Unsupported gpu architecture 'sm_80a'"),
        ("-gencode arch=compute_70,code=sm_70", "Unsupported gpu architecture 'compute_70'"),
        ("-gencode arch=compute_90,code=sm_80", "Incompatible code generation requested"),
        ("-gencode arch=sm_90,code=sm_90", "('sm_90') must be a virtual code architecture"),
        ("-gencode arch=compute_90", "Option '--generate-code arch=compute_90', missing code"),
        ("-code=sm_90", "-arch option not specified"),
        ("-cubin -arch=all", "when compiling for multiple GPU code instances"),
        ("-std=gnu++17", "Value 'gnu++17' is not defined for option 'std'"),
        ("-Ofast", "'fast': expected a number"),
        ("-rdc=maybe", "'maybe': expected true or false"),
        ("b.hip", "Don't know what to do with 'b.hip'"),
        ("-c b.cu -o x", "A single input file is required"),
        ("-o", "argument expected after '-o'"),
    ] {
        let failure = nvcc(&format!("a.cu {flags}")).unwrap_err();
        assert!(failure.what().contains(expected), "{flags}: {failure}");
    }
}

#[test]
fn host_flags_stay_off_device_code_unless_they_change_the_source() {
    let line = "-O2 -Xcompiler '-Wall,-DA -fPIC' -DB,C -isystem=inc -pthread -lineinfo a.cu \
                -Xlinker -rpath,lib -lm -forward-unknown-to-host-compiler";
    let build = nvcc(line).unwrap();
    assert_eq!(build.flags.all, ["-DA", "-DB", "-DC", "-isysteminc", "-pthread"]);
    assert_eq!(build.flags.host, ["-O2", "-Wall", "-fPIC"]);
    let link =
        ["-Xlinker", "-rpath", "-Xlinker", "lib", "-lm"].map(|word| Input::Flag(word.into()));
    assert_eq!(build.inputs[1..], link);
}

#[test]
fn only_cu_files_have_device_code_unless_x_says_so() {
    let host = Input::Host { path: "b.cpp".into(), language: "c++".into() };
    let inputs = [Input::Gpu("a.cu".into()), host, Input::Binary("c.o".into())];
    assert_eq!(nvcc("a.cu b.cpp c.o").unwrap().inputs, inputs);
    let build = nvcc("-dc b.cpp -x cu").unwrap();
    assert_eq!(build.inputs, [Input::Gpu("b.cpp".into())]);
    assert_eq!((build.stage, build.relocatable), (Stage::Object, true));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_command_line_panics(
        words in prop::collection::vec(
            r#"(-(arch|code|gencode|Xcompiler|Xlinker|O|D|x|é)=?)?(arch=|code=|sm_|compute_|90|a\.cu|[,"\\\[é ]){0,5}"#,
            0..5,
        ),
    ) {
        let _ = parse(words);
    }

    #[test]
    fn every_spelling_of_an_architecture_gives_the_same_build(number in prop::sample::select(&SUPPORTED[..])) {
        let (real, ptx) = (format!("sm_{number}"), format!("compute_{number}"));
        let short = nvcc(&format!("-arch={real} a.cu")).unwrap();
        prop_assert_eq!(&short.archs, &[real.as_str(), ptx.as_str()]);
        for flags in [
            format!("--gpu-architecture {real}"),
            format!("-arch {ptx} --gpu-code={ptx},{real}"),
            format!("-gencode=arch={ptx},code={ptx} -gencode code={real},arch={ptx}"),
        ] {
            prop_assert_eq!(&nvcc(&format!("a.cu {flags}")).unwrap(), &short);
        }
    }
}
