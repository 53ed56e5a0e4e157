//! Writes CSV in which a spreadsheet finds no formula to run.

/// Writes a row. Text that looks like a formula gets a `'` before it.
pub(crate) fn write_row(
    output: &mut csv::Writer<impl std::io::Write>,
    cells: &[String],
) -> csv::Result<()> {
    output.write_record(cells.iter().map(|cell| escape_formulas(cell)))
}

fn escape_formulas(cell: &str) -> String {
    let is_number = cell
        .strip_prefix('-')
        .is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ','));
    let mut text = String::new();
    // A spreadsheet that expects a different separator would start a new cell after any of these.
    for part in cell.split_inclusive([',', ';', '\t', '\n', '\r']) {
        if part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) && !is_number {
            text.push('\'');
        }
        text += part;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::escape_formulas;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        for (cell, written) in
            [("=1+1", "'=1+1"), (" @A1", "' @A1"), ("a;-B2", "a;'-B2"), ("-1+1", "'-1+1")]
        {
            assert_eq!(escape_formulas(cell), written);
        }
        for cell in ["-", "-1,5", "a-b", "a@example.org", "'=1"] {
            assert_eq!(escape_formulas(cell), cell);
        }
    }
}
