//! Looks people up by id or by name.

use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Only this many words of a name are indexed.
const MAX_NAME_WORDS: usize = 12;

/// Letters and digits alone, in lower case and without accents.
pub(crate) fn folded(text: &str) -> String {
    let letters = text.nfkd().filter(|&c| c.is_alphanumeric() && !is_combining_mark(c));
    letters.flat_map(char::to_lowercase).collect()
}

/// A student, with every id that they are known by.
#[derive(Clone, Debug, Default)]
pub(crate) struct Person {
    pub(crate) ids: Vec<String>,
    pub(crate) name: String,
}

impl Person {
    /// The name and the first id, such as `Ada Example (1001)`.
    pub(crate) fn label(&self) -> String {
        match (self.name.as_str(), self.ids.first()) {
            (name, None) => name.into(),
            ("", Some(id)) => id.clone(),
            (name, Some(id)) => format!("{name} ({id})"),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Exact(String),
    Loose(String),
    Name(String),
}

impl Key {
    /// Ignores leading zeros, which spreadsheets drop, and letter case.
    fn loose(id: &str) -> Self {
        Self::Loose(id.trim_start_matches('0').nfc().flat_map(char::to_lowercase).collect())
    }
}

/// An index of people by id and name. A search returns the position of everyone who matches.
pub(crate) struct Directory(HashMap<Key, Vec<usize>>);

impl Directory {
    pub(crate) fn new<'a>(people: impl IntoIterator<Item = &'a Person>) -> Self {
        let mut index = HashMap::<Key, Vec<usize>>::new();
        for (position, person) in people.into_iter().enumerate() {
            let mut keys = Vec::new();
            for id in &person.ids {
                keys.extend([Key::Exact(id.clone()), Key::loose(id)]);
                keys.extend(id.split_once('@').map(|(user, _)| Key::loose(user)));
            }
            // A name may start at any of its words: Canvas writes Ada Example as exampleada.
            let words: Vec<String> =
                person.name.split([' ', ',']).map(folded).take(MAX_NAME_WORDS).collect();
            let rotations =
                (0..words.len()).map(|start| words[start..].concat() + &words[..start].concat());
            keys.extend(rotations.filter(|name| !name.is_empty()).map(Key::Name));
            for key in keys {
                let positions = index.entry(key).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
        Self(index)
    }

    fn get(&self, key: &Key) -> Option<&[usize]> {
        self.0.get(key).map(Vec::as_slice)
    }

    pub(crate) fn with_id(&self, id: &str) -> &[usize] {
        self.get(&Key::Exact(id.into())).or(self.get(&Key::loose(id))).unwrap_or_default()
    }

    pub(crate) fn with_name(&self, name: &str) -> &[usize] {
        self.get(&Key::Name(folded(name))).unwrap_or_default()
    }

    pub(crate) fn with_id_or_name(&self, text: &str) -> &[usize] {
        match self.with_id(text) {
            [] => self.with_name(text),
            positions => positions,
        }
    }
}
