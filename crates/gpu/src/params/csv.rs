//! Reads and writes rows of comma-separated text, with `csv-core`.

use csv_core::{ReadFieldResult, Reader, Writer};

#[derive(Default)]
pub(super) struct Row {
    /// Where the row before it ended, in bytes.
    offset: usize,
    pub(super) cells: Vec<String>,
}

impl Row {
    /// The number of the line in `text` on which the row starts.
    pub(super) fn line(&self, text: &str) -> usize {
        let from_row = text[self.offset..].trim_start_matches(['\r', '\n']);
        let before = &text[..text.len() - from_row.len()];
        before.replace("\r\n", "\n").matches(['\r', '\n']).count() + 1
    }
}

/// The rows of `text`, without its blank lines.
pub(super) fn rows(text: &str) -> impl Iterator<Item = Row> {
    // No cell is longer than the text, so the reader never fills this buffer.
    let (mut reader, mut cell, mut offset) = (Reader::new(), vec![0; text.len() + 1], 0);
    std::iter::from_fn(move || {
        let (mut row, mut length) = (Row { offset, cells: Vec::new() }, 0);
        loop {
            let (result, read, written) =
                reader.read_field(&text.as_bytes()[offset..], &mut cell[length..]);
            (offset, length) = (offset + read, length + written);
            match result {
                // The next call passes no input, which tells the reader that the text has ended.
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { record_end } => {
                    row.cells.push(String::from_utf8_lossy(&cell[..length]).into_owned());
                    length = 0;
                    if record_end {
                        return Some(row);
                    }
                }
                ReadFieldResult::End | ReadFieldResult::OutputFull => return None,
            }
        }
    })
}

/// One row, with its cells quoted where they need it, and a newline.
pub(super) fn line(cells: &[&str]) -> Vec<u8> {
    // At worst every byte is a quote and is doubled, and each cell gets two more and a comma.
    let mut line = vec![0; cells.iter().map(|cell| 2 * cell.len() + 3).sum()];
    let (mut writer, mut length) = (Writer::new(), 0);
    for (index, cell) in cells.iter().enumerate() {
        if index > 0 {
            length += writer.delimiter(&mut line[length..]).1;
        }
        length += writer.field(cell.as_bytes(), &mut line[length..]).2;
    }
    length += writer.terminator(&mut line[length..]).1;
    line.truncate(length);
    line
}
