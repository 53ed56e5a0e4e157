//! The book as mdBook renders it and as Chromium shows it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use book::Contents;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The folder of the site that `just book` builds.
static SITE: LazyLock<PathBuf> = LazyLock::new(|| {
    let output = Command::new(root().join("bootstrap")).arg("book").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !stderr.contains("WARN"), "{stderr}");
    Path::new(String::from_utf8(output.stdout).unwrap().trim_end()).parent().unwrap().into()
});

fn html_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut pages = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            pages.extend(html_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "html") {
            pages.insert(path.canonicalize().unwrap(), fs::read_to_string(path).unwrap());
        }
    }
    pages
}

/// Every value of an attribute. Splitting at `<` is safe, because mdBook escapes it in text.
fn values<'a>(html: &'a str, attribute: &'a str) -> impl Iterator<Item = &'a str> {
    let tags = html.split('<').filter_map(|rest| Some(rest.split_once('>')?.0));
    tags.filter_map(move |tag| tag.split_once(&format!(" {attribute}=\""))?.1.split('"').next())
}

#[test]
#[ignore = "needs mdBook: just test-browser"]
fn every_link_and_anchor_of_the_rendered_book_works() {
    let pages = html_in(&SITE);
    let (mut checked, mut broken) = (0, Vec::new());
    // A web server shows the 404 page at any address, so its links start at the server's root.
    for (path, html) in pages.iter().filter(|(path, _)| !path.ends_with("404.html")) {
        for url in values(html, "href").chain(values(html, "src")).filter(|url| !url.contains(':'))
        {
            let (file, anchor) = url.split_once('#').unwrap_or((url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let works = target.canonicalize().is_ok_and(|target| {
                anchor.is_empty() || values(&pages[&target], "id").any(|id| id == anchor)
            });
            checked += 1;
            if !works {
                broken.push(format!("{}: {url}", path.display()));
            }
        }
    }
    assert!(checked > 1000 && broken.is_empty(), "of {checked} links: {broken:#?}");
}

/// A page that loads each book page in a laptop-sized frame, and reports its layout faults.
const INSPECTOR: &str = r#"<pre id="report"></pre><script>
function inspect(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const faults = [
    ...all("main img").filter(image => !image.naturalWidth).map(image => "no image " + image.src),
    ...all(".table-wrapper").filter(table => table.scrollWidth > table.clientWidth).map(() => "a table is cut off"),
    ...(page.querySelector(".chapter a.active") ? [] : ["not in the sidebar"]),
  ];
  report.append(`\n${frame.getAttribute("src")}: ${faults.join(", ") || "fine"}\n`);
}
</script>"#;

#[test]
#[ignore = "needs mdBook and Chromium: just test-browser"]
fn each_page_is_in_the_sidebar_with_its_images_and_whole_tables() {
    let contents = Contents::read(&root()).unwrap();
    let url =
        |page: &book::Page| SITE.join(&page.path).with_extension("html").display().to_string();
    let urls: Vec<String> = contents.pages().map(url).collect();
    let frame =
        |url| format!(r#"<iframe width="1366" src="{url}" onload="inspect(this)"></iframe>"#);
    let scratch = tempfile::tempdir().unwrap();
    let inspector = scratch.path().join("inspector.html");
    fs::write(&inspector, INSPECTOR.to_owned() + &urls.iter().map(frame).collect::<String>())
        .unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    chromium.arg(format!("--user-data-dir={}", scratch.path().join("profile").display()));
    if inspector.metadata().unwrap().uid() == 0 {
        // Chromium refuses to start its sandbox as root.
        chromium.arg("--no-sandbox");
    }
    let output =
        chromium.args(["--allow-file-access-from-files", "--dump-dom"]).arg(inspector).output();
    let dom = String::from_utf8(output.expect("chromium on PATH").stdout).unwrap();
    let (report, _) = dom.split_once("</pre>").expect("Chromium's page");
    for url in urls {
        assert!(report.contains(&format!("{url}: fine")), "{url} in:\n{report}");
    }
}
