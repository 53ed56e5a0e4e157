//! Finds the student's id and name in the name of an entry.

use super::contents::archive_stem;

/// The student whom an entry's name identifies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Student {
    pub(crate) id: String,
    pub(crate) name: Option<String>,
}

impl Student {
    pub(crate) fn of_entry(entry: &str) -> Self {
        let plain = Self::of_plain_entry(entry);
        match moodle(&plain.id).or_else(|| canvas(&plain.id)) {
            Some((name, id)) => Self { id: id.into(), name: Some(name) },
            None => plain,
        }
    }

    /// The whole name is the id.
    pub(crate) fn of_plain_entry(entry: &str) -> Self {
        let stem = archive_stem(entry).filter(|stem| !stem.is_empty()).unwrap_or(entry);
        Self { id: stem.replace(char::is_control, "?"), name: None }
    }

    /// Whether `claimed`, the id in a submission, is this student's id or name. The name is
    /// accepted because students do not know the numbers that Canvas and Moodle give them.
    pub(crate) fn matches_claim(&self, claimed: &str) -> bool {
        let words = |text: &str| -> Vec<String> {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.map(str::to_lowercase).collect()
        };
        let claimed = words(claimed);
        // Canvas writes the last name and then the first name, with no space.
        let is_in_any_order = |name: &String| {
            let name = words(name).concat();
            (0..claimed.len())
                .any(|first| [&claimed[first..], &claimed[..first]].concat().concat() == name)
        };
        claimed == words(&self.id) || self.name.as_ref().is_some_and(is_in_any_order)
    }
}

/// Parses `Ada Example_4711_assignsubmission_file_`, which the file's own name may follow.
fn moodle(entry: &str) -> Option<(String, &str)> {
    let (name, id) = entry.split_once("_assignsubmission_")?.0.rsplit_once('_')?;
    is_number(id).then(|| (name.into(), id))
}

/// Parses `exampleada_LATE_4711_98765_answers`: name, an optional `LATE`, user id, upload id and file name.
fn canvas(entry: &str) -> Option<(String, &str)> {
    let parts: Vec<&str> = entry.split('_').collect();
    let first_number = parts.iter().position(|part| is_number(part)).filter(|&index| index > 0)?;
    let (name, [id, upload, _, ..]) = parts.split_at(first_number) else { return None };
    let name = match name {
        [name @ .., late] if late.eq_ignore_ascii_case("late") && !name.is_empty() => name,
        name => name,
    };
    is_number(upload).then(|| (name.join("_"), *id))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn each_kind_of_name_gives_its_id() {
        for (entry, id, name) in [
            ("ada.zip", "ada", None),
            ("007123.TAR.GZ", "007123", None),
            ("ada.example_2026", "ada.example_2026", None),
            ("exampleada_4711_98765_ada-1.zip", "4711", Some("exampleada")),
            ("exampleada_LATE_4711_98765_1_2_3.tgz", "4711", Some("exampleada")),
            ("de_la_muestra--ana_late_12_34_work.zip", "12", Some("de_la_muestra--ana")),
            ("Zoë Exemple_815_assignsubmission_file_", "815", Some("Zoë Exemple")),
            ("Zoë Exemple_815_assignsubmission_file", "815", Some("Zoë Exemple")),
            ("Bo Sample_16_assignsubmission_file_x_1_2_y.zip", "16", Some("Bo Sample")),
        ] {
            let student = Student::of_entry(entry);
            assert_eq!((student.id.as_str(), student.name.as_deref()), (id, name), "{entry}");
        }
    }

    #[test]
    fn a_claim_matches_the_id_or_the_whole_name() {
        let student = Student::of_entry("exampleada_4711_98765_a.zip");
        for (claimed, matches) in
            [("4711", true), ("Ada Example", true), ("Ada", false), ("471", false), ("", false)]
        {
            assert_eq!(student.matches_claim(claimed), matches, "{claimed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_name_that_a_student_gave_their_file_never_changes_their_id(file in "[0-9a-zé_. ]{1,12}") {
            prop_assert_eq!(Student::of_entry(&format!("exampleada_47_11_{file}.zip")).id, "47");
            prop_assert_eq!(Student::of_entry(&format!("Ada E_47_assignsubmission_file_{file}")).id, "47");
        }

        #[test]
        fn every_name_gives_some_id(entry in ".{1,20}") {
            prop_assert!(!Student::of_entry(&entry).id.is_empty());
        }
    }
}
