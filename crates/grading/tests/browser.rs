//! The report in Chromium. Run by `just test-browser`.

#[path = "results/class.rs"]
mod class;

use std::{os::unix::fs::MetadataExt, process::Command};

use class::{Class, LINK_ERROR, MARKUP, assert_has};
use serde_json::{Value, json};

/// Opens the page away from its logs, with `visit.js` at its end, and returns what that script saw.
fn visit(class: &Class, window: &str) -> Value {
    let page =
        format!("{}<script>{}</script>", class.read("report.html"), include_str!("visit.js"));
    let page = class.write("elsewhere/report.html", page);
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    // Chromium will not start as root with its sandbox.
    if page.metadata().unwrap().uid() == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", class.path("profile").display()));
    chromium.args([&format!("--window-size={window}"), "--dump-dom"]).arg(page);
    let output = chromium.output().expect("chromium, which just test-browser installs");
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.rsplit_once("<xmp>").and_then(|(_, rest)| rest.split_once("</xmp>"));
    let (seen, _) = seen.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(seen).unwrap()
}

#[test]
#[ignore = "needs Chromium: just test-browser"]
fn the_report_leads_from_the_class_to_each_log() {
    let mut class =
        Class::of(&[("a/Zoë Example", "pfp"), ("b", "ffs"), ("c", "ppp"), ("d", "ees")]);
    class.checked.assignment = MARKUP.into();
    let student = &mut class.checked.students[1];
    (student.name, student.entry, student.flags) =
        (Some(MARKUP.into()), MARKUP.into(), vec![MARKUP.into()]);
    (student.checks[0].reason, student.checks[0].cause) = (MARKUP.into(), None);
    class.write("out/logs/failed.log", format!("{LINK_ERROR}\n{MARKUP}"));
    class.publish(
        &class.roster(format!("id;name\na;\nb;\nc;\nd;\ne;\"{}\"\n", MARKUP.replace('"', "\"\""))),
    );

    for window in ["1300,900", "500,800"] {
        let seen = visit(&class, window);
        assert_eq!(seen["title"], format!("{MARKUP}: results"));
        assert_eq!(seen["foreign"], 0, "text became an element, or the page needs another file");
        assert_eq!(seen["overflows"], false);
        assert_eq!(seen["figures"], json!(["4", "57%", "70%", "0", "1", "2"]));
        assert_eq!(seen["distribution"], json!(["1", "0", "0", "0", "0", "0", "0", "1", "0", "1"]));
        assert_eq!(seen["rates"], json!(["67% of 3", "33% of 3", "100% of 2"]));
        assert_eq!(seen["causes"], json!(["2", "1"]));
        assert_has(seen["flags"][0].as_str().unwrap(), MARKUP);
        assert_eq!(seen["missing"], json!([format!("{MARKUP} (e)")]));
        assert_eq!(seen["cells"], json!("✓✗✓ ✗✗– ✓✓✓ !!–"));

        assert_eq!(seen["logsAtFirst"], json!([]));
        assert_eq!(seen["logOfFailure"], format!("{LINK_ERROR}\n{MARKUP}"));
        assert_has(&seen["logOfPass"], "all is well");
        assert_eq!(seen["logsAfterEscape"], json!([]));
        assert_eq!(seen["sorted"], json!(["not graded", "0 / 5", "7 / 10", "10 / 10"]));
        assert_eq!(seen["found"], json!(["Zoë Example (a)"]));
    }
}
