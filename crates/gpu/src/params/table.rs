//! The CSV file of [`Params`] that `bench --tune` writes.

use std::{collections::BTreeSet, fs::File, io::Read, ops::RangeInclusive, path::Path};

use causes::{Failure, Result, command_name};

use super::{Params, csv};

const VERSION: usize = 1;
const COLUMNS: [&str; 4] = ["version", "device", "chunk_bytes", "work_group"];
const MAX_BYTES: u64 = 1 << 20;
const CHUNK_BYTES: RangeInclusive<usize> = 1 << 10..=1 << 26;
const WORK_GROUP: RangeInclusive<usize> = 1..=1024;

/// A list of device names, each with its sizes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table(Vec<(String, Params)>);

impl Table {
    /// Reads a file. An error names its line.
    pub fn read(file: &Path) -> Result<Self> {
        let mut text = String::new();
        let read =
            File::open(file).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text));
        let table = match read {
            Ok(size) if size as u64 > MAX_BYTES => {
                Err(Failure::usage("it is over the limit of 1 MiB"))
            }
            Ok(_) => Self::parse(&text),
            Err(error) => {
                Err(Failure::usage(error.to_string()).fix("name a CSV file, saved as UTF-8"))
            }
        };
        let start_over = format!("write a new one: {} bench --tune FILE", command_name());
        table.map_err(|failure| failure.at(file.display()).fix(start_over))
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut rows =
            csv::rows(text).filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()));
        let first = rows.next().unwrap_or_default();
        let header = Header::parse(&first.cells).map_err(|reason| {
            Failure::usage(format!("line {}: {reason}", first.line(text))).fix(format!(
                "save the file with commas between the cells, and make this its first row: {}",
                COLUMNS.join(",")
            ))
        })?;
        let (mut table, mut seen) = (Self::default(), BTreeSet::new());
        for row in rows {
            let at_line = |reason: String| {
                Failure::usage(format!("line {}: {reason}", row.line(text)))
                    .fix("correct that line")
            };
            let (device, params) = header.parse_row(&row.cells).map_err(at_line)?;
            if !seen.insert(device.to_ascii_lowercase()) {
                return Err(at_line(format!("{device:?} already has a row")));
            }
            table.0.push((device, params));
        }
        Ok(table)
    }

    /// Finds the longest name that `device` contains, so a row for `NVIDIA H100` serves every H100.
    pub(super) fn find(&self, device: &str) -> Option<Params> {
        let device = single_spaced(device).to_lowercase();
        let fitting = self.0.iter().filter(|(name, _)| device.contains(&name.to_lowercase()));
        fitting.max_by_key(|(name, _)| name.len()).map(|&(_, params)| params)
    }

    /// Adds or replaces a device's row.
    pub fn set(&mut self, device: &str, params: Params) {
        let device = single_spaced(device);
        self.0.retain(|(name, _)| !name.eq_ignore_ascii_case(&device));
        self.0.push((device, params));
    }

    /// The file's contents.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut file = csv::line(&COLUMNS);
        for (device, Params { chunk_bytes, work_group }) in &self.0 {
            let [version, chunk_bytes] = [VERSION, *chunk_bytes].map(|number| number.to_string());
            file.extend(csv::line(&[&version, device, &chunk_bytes, &work_group.to_string()]));
        }
        Ok(file)
    }
}

struct Header {
    width: usize,
    /// The position of each of `COLUMNS`.
    positions: Vec<usize>,
}

impl Header {
    fn parse(names: &[String]) -> std::result::Result<Self, String> {
        let position = |column: &&str| {
            let is_column =
                |name: &str| name.trim().replace([' ', '-'], "_").eq_ignore_ascii_case(column);
            let mut found = (0..names.len()).filter(|&at| is_column(&names[at]));
            match (found.next(), found.next()) {
                (Some(at), None) => Ok(at),
                (Some(_), Some(_)) => Err(format!("the header has two columns named {column}")),
                (None, _) => {
                    let row: String = names.join(",").chars().take(60).collect();
                    Err(format!(
                        "there is no header with a column named {column}: the first row is {row:?}"
                    ))
                }
            }
        };
        let positions = COLUMNS.iter().map(position).collect::<std::result::Result<_, _>>()?;
        Ok(Self { width: names.len(), positions })
    }

    fn parse_row(&self, cells: &[String]) -> std::result::Result<(String, Params), String> {
        if cells.iter().skip(self.width).any(|cell| !cell.trim().is_empty()) {
            return Err(format!("it has {} cells, and the header has {}", cells.len(), self.width));
        }
        let cell = |column: usize| cells.get(self.positions[column]).map_or("", |cell| cell.trim());
        let number = |column: usize, range: RangeInclusive<usize>| {
            let (name, text, (least, most)) = (COLUMNS[column], cell(column), range.into_inner());
            let number = whole_number(text).filter(|number| (least..=most).contains(number));
            number.ok_or_else(|| {
                format!(
                    "{name} is {text:?}, not a whole number from {least} to {most} in plain digits"
                )
            })
        };
        if whole_number(cell(0)) != Some(VERSION) {
            return Err(format!(
                "version is {:?}, and this release reads version {VERSION}",
                cell(0)
            ));
        }
        if cell(1).is_empty() {
            return Err("it names no device".into());
        }
        let params = Params {
            chunk_bytes: number(2, CHUNK_BYTES)?,
            work_group: number(3, WORK_GROUP)? as u32,
        };
        Ok((single_spaced(cell(1)), params))
    }
}

/// A name from a web page may have no-break spaces, and one from a driver may have repeated spaces.
fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A script that keeps its numbers as floats writes `64.0`.
fn whole_number(text: &str) -> Option<usize> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const HEADER: &str = "version,device,chunk_bytes,work_group\n";

    #[test]
    fn a_file_that_the_first_release_wrote_is_read_and_written_back_unchanged() {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tuned-by-0.1.0.csv");
        let table = Table::read(&file).unwrap();
        assert_eq!(table.find("A, \"B\""), Some(Params { chunk_bytes: 4096, work_group: 8 }));
        assert_eq!(table.to_csv().unwrap(), std::fs::read(file).unwrap());
    }

    #[test]
    fn a_copy_that_a_spreadsheet_saved_reads_as_the_original() {
        let clean = Table::parse(&format!("{HEADER}1,\"A, B\",4096,64\n")).unwrap();
        for saved in [
            "\u{feff}Version,Device,Chunk Bytes,WORK_GROUP\r\n,,,\r\n1,\"A, B\", 4096 ,64,\r\n\r\n",
            "device,work_group,chunk_bytes,version,note\r\"A, B\",64,4096,1,\"very\nfast\"",
            "version,device,chunk_bytes,work_group\n1.0,\"A,\u{a0}B\",4096.0,64.0",
        ] {
            assert_eq!(Table::parse(saved).unwrap(), clean);
        }
    }

    #[test]
    fn another_separator_or_a_title_is_refused_with_the_fix() {
        let clean = format!("{HEADER}1,a,4096,64\n");
        let two_versions = format!("version,{clean}");
        let titled = format!("My sizes\n{clean}");
        for saved in
            [&clean.replace(',', ";"), &clean.replace(',', "\t"), &titled, &two_versions, ""]
        {
            let failure = Table::parse(saved).unwrap_err();
            assert!(failure.what().starts_with("line 1: "), "{failure}");
            assert!(failure.fixes()[0].contains("with commas between the cells"), "{failure}");
        }
    }

    #[test]
    fn the_longest_name_that_fits_wins() {
        let table = Table::parse(&format!("{HEADER}1,H100 PCIe,4096,1\n1,h100,4096,2\n")).unwrap();
        let group = |device| table.find(device).map(|params| params.work_group);
        assert_eq!(
            [group("NVIDIA H100  PCIe"), group("NVIDIA H100 NVL"), group("A100")],
            [Some(1), Some(2), None]
        );
        let embedded = Table::parse(include_str!("../../params.csv")).unwrap();
        assert!(embedded.find("NVIDIA H200 NVL").is_some());
    }

    #[test]
    fn a_bad_row_is_named_by_its_line() {
        for (row, what) in [
            ("1,b,4 MiB,64", "chunk_bytes is \"4 MiB\""),
            ("1,b,4096,0", "work_group is \"0\""),
            ("1,b,4096", "work_group is \"\""),
            ("1,b,1,048,576,64", "it has 6 cells"),
            ("2,b,4096,64", "version is \"2\""),
            ("1,,4096,64", "it names no device"),
            ("1,A,4096,64", "\"A\" already has a row"),
        ] {
            let failure = Table::parse(&format!("{HEADER}1,a,4096,64\r\n\n{row}\n")).unwrap_err();
            assert!(failure.what().starts_with(&format!("line 4: {what}")), "{}", failure.what());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_is_read(name in "[a-z][a-zé ,;\"]{0,12}[0-9]", chunk_bytes in CHUNK_BYTES, work_group in 1..=1024_u32) {
            let mut table = Table::default();
            table.set(&name, Params { chunk_bytes, work_group });
            let text = String::from_utf8(table.to_csv().unwrap()).unwrap();
            prop_assert_eq!(Table::parse(&text).unwrap(), table);
        }

        #[test]
        fn any_rows_are_read_or_refused_with_a_line_number(rows in "[14096a,;\"\r\n ]{0,40}") {
            if let Err(failure) = Table::parse(&format!("{HEADER}{rows}")) {
                prop_assert!(failure.what().starts_with("line "));
            }
        }
    }
}
