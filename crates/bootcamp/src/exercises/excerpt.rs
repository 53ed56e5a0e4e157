//! As much of a check's log as fits on the screen beside the task.

use course::Verdict;

use crate::terminal::Size;

/// The space that a log gets when the output is not a terminal.
const DEFAULT_SIZE: Size = Size { rows: 25, columns: usize::MAX };
/// A shorter log would be useless, so on a small screen the task scrolls away instead.
const MIN_ROWS: usize = 4;

/// The log, cut to the rows that the text `others` leaves free. A long log keeps its end, and the
/// start of its last command, where a compiler's first error is.
pub(super) fn of_log(verdict: &Verdict, screen: Option<Size>, others: &str) -> String {
    let space = screen.map_or(DEFAULT_SIZE, |screen| {
        // The cursor takes a row too.
        let left = screen.rows.saturating_sub(screen.rows_of(others) + 1);
        Size { rows: left.max(MIN_ROWS), ..screen }
    });
    let last = verdict.last_command();
    if let Some(whole) = [&verdict.log, last].iter().find(|text| space.rows_of(text) <= space.rows)
    {
        return whole.to_string();
    }
    // A linker's command line alone can fill a screen.
    let longest = space.columns.saturating_mul((space.rows / 4).max(1));
    let lines: Vec<String> = last.lines().map(|line| clipped(line, longest)).collect();
    let tail = count_within(lines.iter().rev(), space, space.rows / 4);
    let (rest, tail) = lines.split_at(lines.len() - tail);
    let left = space.rows - 1 - tail.iter().map(|line| space.rows_of(line)).sum::<usize>();
    let head = &rest[..count_within(rest.iter(), space, left)];
    let gap = format!("... {} more lines: `o` shows all\n", rest.len() - head.len());
    if head.len() == rest.len() { lines.concat() } else { [head, &[gap], tail].concat().concat() }
}

fn clipped(line: &str, longest: usize) -> String {
    let line = line.replace('\t', "    ");
    if line.chars().count() > longest {
        line.chars().take(longest.saturating_sub(3)).collect::<String>() + "...\n"
    } else {
        line + "\n"
    }
}

/// How many of the first `lines` fit in `rows`.
fn count_within<'a>(lines: impl Iterator<Item = &'a String>, space: Size, rows: usize) -> usize {
    let mut used = 0;
    let fits = |line: &&String| {
        used += space.rows_of(line);
        used <= rows
    };
    lines.take_while(fits).count()
}

#[cfg(test)]
mod tests {
    use course::Outcome;

    use super::{super::show::BOLD, *};

    fn failed(noise: &str) -> Verdict {
        let log = format!("$ first\nfine\n$ cc x.c\nfirst error\n{}last word\n", noise.repeat(99));
        Verdict { log, ..Verdict::new(Outcome::Failed, "") }
    }

    #[test]
    fn a_long_log_keeps_the_first_error_and_the_last_word() {
        let short = of_log(&failed("noise\n"), None, "");
        assert!(short.starts_with("$ cc x.c\nfirst error\n") && short.ends_with("last word\n"));
        assert_eq!(short.lines().count(), DEFAULT_SIZE.rows);
        assert_eq!(of_log(&failed(""), None, ""), failed("").log);
    }

    #[test]
    fn the_heading_stays_on_any_screen_that_holds_the_task() {
        let task = format!("{BOLD}heading{BOLD:#}\n{}\n", "wrapped ".repeat(50));
        for (rows, columns) in [(34, 100), (24, 80), (16, 40), (60, 200)] {
            for noise in ["noise\n", "\n", &("-lnoise\t".repeat(300) + "\n")] {
                let screen = Size { rows, columns };
                let log = of_log(&failed(noise), Some(screen), &task);
                assert!(screen.rows_of(&(task.clone() + &log)) < rows, "{rows}x{columns}:\n{log}");
                assert!(log.contains("first error\n") && log.ends_with("last word\n"), "{log}");
            }
        }
    }
}
