//! Inputs that are not dynamically linked programs or shared libraries.

mod fixture;

use causes::Status;
use fixture::Fixture;
use linkage::{Gpus, Style};

#[test]
fn each_gets_its_own_message() {
    let fixture = Fixture::new();
    fixture.program("-g");
    for (name, make, message) in [
        ("absent", "true", "does not exist"),
        ("folder", "mkdir folder", "is a folder"),
        ("pipe", "mkfifo pipe", "is a device, pipe or socket"),
        ("loop", "ln -s loop loop", "cannot be read"),
        ("empty", "touch empty", "is empty"),
        ("script", "echo '#!/bin/sh' > script", "is a script"),
        ("main.c", "true", "is not an ELF file"),
        ("main.o", "cc -c main.c", "is an object file"),
        ("main.a", "ar rc main.a main.o", "static library"),
        ("debug", "objcopy --only-keep-debug app debug", "only debugging information"),
        ("stump", "head -c 20 app > stump", "is truncated"),
        ("part", "head -c 2000 app > part", "is truncated"),
        ("noise", "(head -c 4 app; seq 100) > noise", "is corrupt"),
    ] {
        fixture.sh(make);
        let failure = fixture.inspect(name).unwrap_err();
        assert!(failure.what().contains(message), "{failure}");
        assert_eq!((failure.status(), failure.fixes().len()), (Status::Usage, 1));
    }
}

#[test]
fn a_static_program_loads_nothing() {
    let fixture = Fixture::new();
    fixture.program("-static -nostdlib -e main");
    let report = fixture.inspect("app").unwrap();
    assert!(report.libraries().is_empty() && report.findings(&Gpus::NONE).is_empty());
    assert!(report.tree(Style::default()).contains("statically linked"));
}

#[test]
fn a_program_for_another_cpu_architecture_cannot_be_checked() {
    let fixture = Fixture::new();
    fixture.program("");
    fixture.sh(r"printf '\002' | dd of=app bs=1 seek=18 conv=notrunc");
    assert_eq!(fixture.inspect("app").unwrap_err().status(), Status::Unavailable);
}

#[test]
fn corruption_that_the_loader_ignores_is_still_reported() {
    let fixture = Fixture::new();
    fixture.program("");
    fixture.sh(
        "head -c -100 app > cut; chmod +x cut; objcopy --add-section .nv_fatbin=main.c app junk",
    );
    assert!(fixture.checked("cut").damage().unwrap().to_string().contains("truncated"));
    assert!(fixture.checked("junk").damage().unwrap().to_string().contains("other than a fatbin"));
}

#[test]
fn control_characters_in_a_name_are_escaped() {
    let fixture = Fixture::new();
    fixture.library("libx.so", "-Wl,-soname,'lib\x1b[2Jé.so'");
    fixture.program("libx.so");
    assert!(
        fixture
            .inspect("app")
            .unwrap()
            .tree(Style::default())
            .contains(r"lib\u{1b}[2Jé.so => not found")
    );
}
