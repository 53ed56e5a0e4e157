//! The profile's page in Chromium. Run by `just test-browser`.

mod support;

use std::{fs, os::unix::fs::MetadataExt, process::Command};

use serde_json::{Value, json};
use support::{Launch, Mpi, line_of};
use trace::{Profile, Symbols};

const NAME: &str = "</script></title><!--<script>\"'\u{2028}&amp;";

/// Opens the page with `visit.js` at its start, and returns what that script saw.
fn visit(page: &str, flags: &[&str]) -> Value {
    let visitor = format!("<script>{}</script><main>", include_str!("visit.js"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    fs::write(&path, page.replacen("<main>", &visitor, 1)).unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-sync", "--dump-dom"]).args(flags).arg(&path);
    chromium.arg(format!("--user-data-dir={}", folder.path().join("chromium").display()));
    // Chromium will not start as root with its sandbox.
    if path.metadata().unwrap().uid() == 0 {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.output().expect("chromium, which just test-browser installs");
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.rsplit_once("<xmp>").and_then(|(_, rest)| rest.rsplit_once("</xmp>"));
    let (seen, _) = seen.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(seen).unwrap()
}

#[test]
#[ignore = "needs Chromium: just test-browser"]
fn the_page_draws_works_by_keyboard_and_keeps_names_as_text() {
    let run = Launch::new(Mpi::Default, "profile.c").ranks(3).arg("strange").run();
    let mut page = Vec::new();
    Profile::new(&run.job, &Symbols::default()).named(NAME).write_page(&mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    let file = "script><!--<img src=x onerror=alert(1)>\"'\u{2028}\u{fffd}.c:1";

    let wide = visit(&page, &["--window-size=1300,900"]);
    let narrow =
        visit(&page, &["--window-size=500,800", "--blink-settings=preferredColorScheme=0"]);
    assert_ne!(wide["paper"], narrow["paper"], "the dark page has the light one's colours");
    for seen in [wide, narrow] {
        assert_eq!(seen["errors"], json!([]));
        assert_eq!(seen["foreign"], 0, "text became an element, or the page needs another file");
        assert_eq!(seen["overflows"], false);
        assert!(seen["title"].as_str().unwrap().starts_with(&format!("{NAME} on 3 ranks: ")));
        assert!(seen["places"].as_array().unwrap().contains(&file.into()), "{seen:#}");
        assert_eq!(seen["sortedBytes"], json!(["23.4 KiB", "23.4 KiB", "360 B", "", ""]));

        assert_eq!([&seen["hasBars"], &seen["zooms"], &seen["pans"], &seen["resets"]], [true; 4]);
        let calls = seen["callsOfRank0"].as_array().unwrap();
        let send = format!("profile.c:{}", line_of("profile.c", "send"));
        assert_eq!(calls.iter().filter(|call| **call == json!(["MPI_Send", send])).count(), 5);
        assert_eq!(calls[calls.len() - 2], json!(["MPI_Barrier", file]));
        assert_eq!(seen["underPointer"], "MPI_Init");

        assert_eq!(seen["hasCells"], true);
        assert_eq!(seen["cell"], json!(["From rank 1, to rank 2", "7.81 KiB in 5 messages"]));
    }
}
