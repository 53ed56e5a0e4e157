//! The summary for a terminal. It fits on a screen or two however large the job is.

use std::fmt::{self, Formatter};

use super::{
    Profile,
    calls::{Kind, Row},
    ranks::RankTime,
    units::{count, counted, duration, percent, shortened, size},
};
use crate::judge::rank_list::RankList;

/// A larger job shows only its extremes, and its median.
const MAX_RANKS: usize = 16;
const EXTREMES: usize = 3;
const MAX_CALLS: usize = 10;
const MAX_DEVICE_ROWS: usize = 6;
const MAX_PLACES: usize = 3;
const MAX_NAME: usize = 60;

impl fmt::Display for Profile<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.title()))?;
        for note in &self.notes {
            writeln!(f, "note: {}", printable(note))?;
        }
        self.write_ranks(f)?;
        self.write_calls(f)?;
        let verdict = self.verdict();
        if let Some((first, details)) = verdict.split_first() {
            writeln!(f, "\n{}", printable(first))?;
            for detail in details {
                writeln!(f, "  {}", printable(detail))?;
            }
        }
        Ok(())
    }
}

impl Profile<'_> {
    /// A sentence on who waits for whom, and then its details. One rank has none.
    pub(super) fn verdict(&self) -> Vec<String> {
        let blame = &self.blame;
        if self.ranks.len() < 2 {
            return Vec::new();
        }
        let when = match self.logged_seconds {
            Some(seconds) => format!(" in the first {}", duration(seconds)),
            None => String::new(),
        };
        let mut lines = Vec::new();
        if blame.waited_for.is_empty() {
            let waited = shared(blame.waiting_seconds, self.ranks.len());
            lines.push(format!("No one rank holds up the others{when}. They wait {waited}."));
            if !blame.is_significant {
                return lines;
            }
        } else {
            let culprits: RankList = blame.waited_for.iter().map(|it| it.rank).collect();
            let caused: f64 = blame.waited_for.iter().map(|it| it.seconds).sum();
            let waited = shared(caused, self.ranks.len() - blame.waited_for.len());
            lines.push(format!("The others wait for {culprits}{when}: {waited}."));
            let worst = &blame.waited_for[0];
            lines.push(format!(
                "Rank {} spends {} outside MPI, and the median rank {}.",
                worst.rank,
                duration(worst.busy_seconds),
                duration(blame.usual_busy_seconds)
            ));
        }

        let at_places: f64 = blame.waits.iter().map(|place| place.seconds).sum();
        let is_worth_a_line = |seconds: f64| seconds >= 0.05 * at_places;
        for place in blame.waits.iter().take(MAX_PLACES).filter(|it| is_worth_a_line(it.seconds)) {
            let (waited, location) = (duration(place.seconds), &place.location);
            let ranks = place.ranks.to_string().replacen('r', "R", 1);
            let (wait, in_all) =
                (place.ranks.verb("waits", "wait"), place.ranks.verb("", " in all"));
            lines.push(format!("{ranks} {wait} in {} ({location}): {waited}{in_all}.", place.name));
        }
        let passed_on = blame.waited_for.iter().map(|it| it.seconds).sum::<f64>() - at_places;
        if is_worth_a_line(passed_on) {
            lines.push(format!(
                "Other ranks wait for those in turn: {} in all.",
                duration(passed_on)
            ));
        }
        lines
    }

    pub(super) fn uses_gpu(&self) -> bool {
        self.calls.rows.iter().any(|row| row.kind == Kind::Gpu)
    }

    /// What must be known to read the table of ranks.
    pub(super) fn ranks_legend(&self) -> Vec<&'static str> {
        let mut lines = Vec::new();
        if self.uses_gpu() {
            lines.push(
                "Percentages leave out start-up, which is starting and ending MPI and the GPU.",
            );
            lines.push("In GPU calls, the host queues work or waits for it.");
            lines.push("Time on the device overlaps the host's, and is summed over streams.");
        } else {
            lines.push("Percentages leave out start-up, which is MPI_Init and MPI_Finalize.");
        }
        if self.ranks.iter().any(|rank| rank.has_overlap) {
            lines.push("Time in calls is summed over threads, so the parts may exceed 100%.");
        }
        lines
    }

    fn write_ranks(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut shown: Vec<&RankTime> = self.ranks.iter().collect();
        if shown.len() > MAX_RANKS {
            shown.sort_by(|a, b| a.mpi_seconds.total_cmp(&b.mpi_seconds));
            let (least, most) = (&shown[..EXTREMES], &shown[shown.len() - EXTREMES..]);
            shown = [least, &[shown[shown.len() / 2]], most].concat();
            write!(f, "\nThe {EXTREMES} ranks with the least time in MPI, the median, ")?;
            write!(f, "and the {EXTREMES} with the most (--json has all):")?;
        }
        let uses_gpu = self.uses_gpu();
        let row = |[rank, mpi, gpu_calls, elsewhere, startup, device]: [String; 6]| {
            if uses_gpu {
                vec![rank, mpi, gpu_calls, elsewhere, startup, device]
            } else {
                vec![rank, mpi, elsewhere, startup]
            }
        };
        let header = ["Rank", "In MPI", "In GPU calls", "Elsewhere", "Start-up", "On the device"];
        let mut rows = vec![row(header.map(String::from))];
        for rank in shown {
            let whole = rank.seconds_without_startup();
            let part = |seconds| format!("{} {:>4}", duration(seconds), percent(seconds, whole));
            rows.push(row([
                rank.rank.to_string(),
                part(rank.mpi_seconds),
                part(rank.gpu_call_seconds),
                part(rank.elsewhere_seconds),
                duration(rank.startup_seconds),
                part(rank.device_seconds),
            ]));
        }
        writeln!(f)?;
        write_table(f, &rows, usize::MAX)?;
        self.ranks_legend().iter().try_for_each(|line| writeln!(f, "{line}"))
    }

    fn write_calls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rows = self.calls.by_cost();
        let is_host_call = |row: &&Row| matches!(row.kind, Kind::Mpi | Kind::Gpu);
        let on_host: Vec<&Row> = rows.iter().copied().filter(is_host_call).collect();
        write_costliest(f, "The costliest calls", &on_host, MAX_CALLS, |row| row.seconds)?;

        rows.retain(|row| row.kind == Kind::Kernel || row.device_seconds > 0.0);
        rows.sort_by(|a, b| b.device_seconds.total_cmp(&a.device_seconds));
        let simulated = if self.is_simulated { "simulated " } else { "" };
        let title = format!("The costliest work on the {simulated}device");
        write_costliest(f, &title, &rows, MAX_DEVICE_ROWS, |row| row.device_seconds)
    }
}

/// A time that is summed over so many ranks.
fn shared(seconds: f64, ranks: usize) -> String {
    if ranks < 2 {
        return duration(seconds);
    }
    format!("{} in all, or {} each", duration(seconds), duration(seconds / ranks as f64))
}

fn write_costliest(
    f: &mut Formatter<'_>,
    title: &str,
    rows: &[&Row],
    limit: usize,
    seconds_of: fn(&Row) -> f64,
) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let (shown, rest) = rows.split_at(rows.len().min(limit));
    let mut table = vec![["Time", "Count", "Bytes", "Name", "Where"].map(String::from).to_vec()];
    for row in shown {
        table.push(vec![
            duration(seconds_of(row)),
            count(row.count),
            if row.bytes > 0 { size(row.bytes) } else { String::new() },
            printable(&shortened(&row.name, MAX_NAME)),
            printable(&shortened(&row.location.to_string(), MAX_NAME)),
        ]);
    }
    if !rest.is_empty() {
        let seconds = duration(rest.iter().map(|row| seconds_of(row)).sum());
        let lines = format!("({})", counted(rest.len() as u64, "more line"));
        table.push(vec![seconds, String::new(), String::new(), lines]);
    }
    writeln!(f, "\n{title}, summed over the ranks:")?;
    write_table(f, &table, 3)
}

/// The first `numbers` columns are aligned on the right, and the others on the left.
fn write_table(f: &mut Formatter<'_>, rows: &[Vec<String>], numbers: usize) -> fmt::Result {
    let width_of = |column: usize| {
        rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0)
    };
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let width = width_of(column);
            if column < numbers {
                format!("  {cell:>width$} ")
            } else {
                format!("  {cell:width$} ")
            }
        });
        writeln!(f, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

/// Escapes control characters, so that a name cannot send commands to the terminal or break a row.
fn printable(text: &str) -> String {
    let escaped = |character: char| character.escape_default().to_string();
    text.chars().map(|it| if it.is_control() { escaped(it) } else { it.into() }).collect()
}
