//! One test for each rule of the dynamic loader, compared with the real loader.

mod fixture;

use std::fs;

use causes::Cause;
use fixture::{Fixture, resolved_paths};
use linkage::{Gpus, Inspector, Rule};

const RPATH: &str = "-Wl,--disable-new-dtags,-rpath";
const RUNPATH: &str = "-Wl,--enable-new-dtags,-rpath";

/// `app` needs `libx.so`, which exists in both `one` and `two`.
fn two_copies(flags: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.library("one/libx.so", "");
    fixture.library("two/libx.so", "");
    fixture.program(&format!("one/libx.so {flags}"));
    fixture
}

/// `app` needs `one/libouter.so`, which needs `one/libinner.so`.
fn nested(program_flags: &str, outer_flags: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.library("one/libinner.so", "");
    fixture.library("one/libouter.so", &format!("one/libinner.so {outer_flags}"));
    fixture.program(&format!("one/libouter.so {program_flags}"));
    fixture
}

#[test]
fn rpath_beats_ld_library_path() {
    let mut fixture = two_copies(&format!("{RPATH},@/one"));
    fixture.set("LD_LIBRARY_PATH", "@/two");
    fixture.assert_finds("@/one/libx.so", Rule::Rpath);
}

#[test]
fn ld_library_path_beats_runpath() {
    let mut fixture = two_copies(&format!("{RUNPATH},@/one"));
    fixture.assert_finds("@/one/libx.so", Rule::Runpath);
    fixture.set("LD_LIBRARY_PATH", "/nowhere;@/two//:@/one");
    fixture.assert_finds("@/two/libx.so", Rule::LibraryPath);
}

#[test]
fn rpath_is_inherited() {
    nested(&format!("{RPATH},@/one"), "").assert_finds("@/one/libinner.so", Rule::Rpath);
}

#[test]
fn runpath_is_not_inherited() {
    let fixture = nested(&format!("{RUNPATH},@/one"), "");
    assert!(resolved_paths(&fixture.checked("app")).contains("libinner.so not found"));
}

#[test]
fn runpath_switches_off_an_inherited_rpath() {
    let fixture = nested(&format!("{RPATH},@/one"), &format!("{RUNPATH},/nowhere"));
    assert!(resolved_paths(&fixture.checked("app")).contains("libinner.so not found"));
}

#[test]
fn a_loaded_soname_is_not_searched_again() {
    let fixture = nested(&format!("one/libinner.so {RUNPATH},@/one"), &format!("{RPATH},@/two"));
    fixture.library("two/libinner.so", "");
    fixture.assert_finds("@/one/libinner.so", Rule::Runpath);
}

#[test]
fn a_library_can_be_missing_for_one_file_and_found_for_another() {
    let fixture = nested("one/libinner.so -Wl,-rpath,@/two", &format!("{RUNPATH},@/one"));
    fixture.sh("mkdir two; mv one/libouter.so two");
    fixture.assert_finds("@/one/libinner.so", Rule::Runpath);
    fixture.assert_finding(Cause::SharedLibraryNotFound, &["libinner.so is not found"]);
}

#[test]
fn one_file_under_two_names_loads_once() {
    let fixture = Fixture::new();
    fixture.sh("cc -shared empty.c -o liba.so; cp liba.so libb.so");
    fixture.program("-L. -la -lb -Wl,-rpath,@");
    fixture.sh("ln -sf liba.so libb.so");
    assert!(
        !resolved_paths(&fixture.checked("app")).iter().any(|resolved| resolved.contains("libb"))
    );
}

#[test]
fn origin_is_the_folder_of_the_file_that_uses_it() {
    let fixture =
        nested(&format!("{RUNPATH},'$ORIGIN/one'"), &format!("{RUNPATH},'${{ORIGIN}}/../one'"));
    fixture.assert_finds("@/one/../one/libinner.so", Rule::Runpath);
}

#[test]
fn a_programs_origin_resolves_symlinks() {
    let fixture = two_copies("-Wl,-rpath,'$ORIGIN/one'");
    fixture.sh("ln -s ../app two/link");
    assert!(
        resolved_paths(&fixture.checked("two/link")).contains(&fixture.expand("@/one/libx.so"))
    );
}

#[test]
fn an_unknown_token_is_kept_literally() {
    let fixture = two_copies(&format!("{RUNPATH},'@/$ORIGINAL'"));
    fixture.sh("mv one '$ORIGINAL'");
    fixture.assert_finds("@/$ORIGINAL/libx.so", Rule::Runpath);
}

/// The folders that the real loader tries for `app` on its way to `libx.so`, in order.
fn folders_tried(fixture: &Fixture) -> Vec<String> {
    let trace = fixture.command("app").env("LD_DEBUG", "libs").output().unwrap().stderr;
    let trace = String::from_utf8(trace).unwrap();
    let list = trace.split_once("search path=").unwrap().1.split('\t').next().unwrap();
    list.split(':').map(String::from).collect()
}

#[test]
fn lib_and_platform_are_the_loaders() {
    let fixture = two_copies(&format!("{RUNPATH},'@/$LIB/${{PLATFORM}}'"));
    let folder = folders_tried(&fixture).pop().unwrap();
    fixture.sh(&format!("mkdir -p {folder}; cp one/libx.so {folder}"));
    fixture.assert_finds(&format!("{folder}/libx.so"), Rule::Runpath);
}

#[test]
fn hwcaps_subfolders_come_first_if_the_cpu_runs_them() {
    let fixture = two_copies(&format!("{RUNPATH},@/one"));
    fixture.library("one/glibc-hwcaps/no-such-cpu/libx.so", "");
    for folder in folders_tried(&fixture).iter().rev() {
        fixture.sh(&format!("mkdir -p {folder}; cp two/libx.so {folder}"));
        fixture.checked("app");
    }
    fixture.assert_finds(&format!("{}/libx.so", folders_tried(&fixture)[0]), Rule::Runpath);
}

#[test]
fn a_preload_stands_in_for_its_soname() {
    let mut fixture = two_copies("-Wl,-rpath,@/one");
    fixture.set("LD_PRELOAD", "libabsent.so @/two/libx.so:libm.so.6");
    fixture.assert_finds("@/two/libx.so", Rule::Preload);
    fixture.assert_healthy();
    assert!(fixture.checked("app").tree(Default::default()).contains("the preload libabsent.so"));
}

#[test]
fn a_name_with_a_slash_is_not_searched() {
    let fixture = Fixture::new();
    fixture.sh("cc -shared empty.c -o libx.so");
    fixture.program("@/libx.so");
    fixture.assert_finds("@/libx.so", Rule::Path);
}

#[test]
fn an_empty_entry_is_the_working_folder() {
    let mut fixture = two_copies("");
    fixture.set("LD_LIBRARY_PATH", "/nowhere:");
    fixture.assert_finding(
        Cause::SharedLibraryNotFound,
        &["LD_LIBRARY_PATH: /nowhere, the working folder"],
    );
}

#[test]
fn a_library_for_another_cpu_architecture_is_skipped() {
    const E_MACHINE: usize = 18;
    let fixture = two_copies(&format!("{RUNPATH},@/one:@/two"));
    let mut library = fs::read(fixture.path("one/libx.so")).unwrap();
    library[E_MACHINE] = 2;
    fixture.write("one/libx.so", library);
    fixture.assert_finds("@/two/libx.so", Rule::Runpath);
    fixture.sh("rm two/libx.so");
    fixture.assert_finding(Cause::SharedLibraryNotFound, &["skipped @/one/libx.so"]);
}

#[test]
fn a_file_that_is_not_a_library_ends_the_search() {
    for damage in [
        "echo 'INPUT(-ly)' > one/libx.so",
        "cp app one/libx.so",
        "rm one/libx.so; mkdir one/libx.so",
    ] {
        let fixture = two_copies("-Wl,-rpath,@/one:@/two");
        fixture.sh(damage);
        assert!(!fixture.command("app").output().unwrap().status.success());
        fixture.assert_finding(Cause::SharedLibraryNotFound, &["stops at @/one/libx.so"]);
    }
}

#[test]
fn nodefaultlib_skips_the_system_folders() {
    let fixture = Fixture::new();
    fixture.program("-Wl,-z,nodefaultlib");
    // `checked` would be flaky: without libc, only some glibc releases list the loader itself.
    assert!(fixture.sh("ldd app").contains("libc.so.6 => not found"));
    fixture.assert_finding(Cause::SharedLibraryNotFound, &["libc.so.6 is not found"]);
}

#[test]
fn a_filter_is_needed_and_an_auxiliary_is_optional() {
    let fixture = two_copies("-Wl,-rpath,@/one");
    fixture.library("two/libreal.so", "");
    fixture.library("one/libx.so", &format!("-Wl,-F,libreal.so {RUNPATH},@/two"));
    fixture.assert_finds("@/two/libreal.so", Rule::Runpath);
    fixture.library("one/libx.so", "-Wl,-f,libabsent.so");
    assert!(fixture.command("app").status().unwrap().success());
    assert_eq!(fixture.inspect("app").unwrap().findings(&Gpus::NONE), []);
}

#[test]
fn the_cache_is_read_in_both_formats_and_the_default_folders_follow() {
    let fixture = two_copies("");
    fixture.write("ld.so.conf", fixture.expand("@/two"));
    let rules = |cache: &str| {
        let mut inspector =
            Inspector::new(fixture.environment()).with_cache_file(fixture.path(cache));
        let report = inspector.inspect(&fixture.path("app")).unwrap();
        [0, 1].map(|index| report.libraries()[index].found_by())
    };
    for format in ["new", "compat"] {
        fixture
            .sh(&format!("PATH=$PATH:/sbin ldconfig -X -c {format} -f ld.so.conf -C @/{format}"));
        assert_eq!(rules(format), [Some(Rule::Cache); 2]);
    }
    assert_eq!(rules("absent"), [None, Some(Rule::Default)]);
}

#[test]
fn a_cycle_ends() {
    let fixture = nested(&format!("{RPATH},@/one"), "");
    fixture.library("one/libinner.so", "one/libouter.so");
    assert_eq!(
        fixture.checked("app").tree(Default::default()).matches("libouter.so =>").count(),
        1
    );
}

#[test]
fn an_rpath_may_be_as_long_as_spacks() {
    let many: String =
        (0..300).map(|n| format!("/nowhere/package-{n}-0123456789abcdef/lib:")).collect();
    two_copies(&format!("{RPATH},{many}@/two")).assert_finds("@/two/libx.so", Rule::Rpath);
}
