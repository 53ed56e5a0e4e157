//! The page's timeline, which stays of a bounded size however large the job is.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{
    model::{Action, MpiAction, Time},
    profile::{
        Profile,
        calls::{RowId, is_opening},
        ranks::{end_of, end_of_full_log, logged_calls},
        spans::{Activity, Span, lanes},
        units::{count, counted, duration, seconds},
    },
};

const MAX_RANKS: usize = 64;
/// Of those, so many may go to ranks that the others wait for, each with its two neighbours.
const MAX_CULPRITS: usize = 8;
/// The threads or streams of one rank that can be shown at the same time in one activity.
const MAX_LANES: usize = 4;
const MAX_BARS: usize = 120_000;
/// A GPU that is started after more calls than this is started in the midst of the work.
const MAX_OPENING_CALLS: usize = 32;

/// All its times are nanoseconds since the job's start.
#[derive(Serialize)]
pub(super) struct Timeline {
    end: Time,
    /// The time without start-up, which is shown first.
    work: [Time; 2],
    ranks: Vec<RankLanes>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct RankLanes {
    rank: u32,
    start: Time,
    end: Time,
    /// When its log filled up.
    log_end: Option<Time>,
    lanes: Vec<Lane>,
}

#[derive(Serialize)]
struct Lane {
    activity: Activity,
    bars: Vec<Bar>,
}

/// One span, or several that were too short to see.
#[derive(Clone, Copy)]
struct Bar {
    start: Time,
    end: Time,
    /// The row of its longest span in the table of calls.
    row: RowId,
    spans: u64,
    /// The time that its spans cover.
    covered: u64,
    bytes: u64,
    waited: u64,
    /// The rank that its longest span waited for.
    late_rank: Option<u32>,
    is_unfinished: bool,
}

/// As an array, which takes a third of an object's space. `lanes.js` names the fields again.
impl Serialize for Bar {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let Self { start, end, row, spans, covered, bytes, waited, late_rank, is_unfinished } =
            *self;
        let (gaps, late_rank) = ((end - start) - covered, late_rank.map_or(-1, i64::from));
        (start, end - start, row, spans, gaps, bytes, waited, late_rank, u8::from(is_unfinished))
            .serialize(output)
    }
}

impl Timeline {
    pub(super) fn of(profile: &Profile) -> Self {
        let since_start = |time: Time| time.saturating_sub(profile.start);
        let shown = ranks_to_show(profile);
        let (mut ranks, mut left_out, mut resolution) = (Vec::new(), 0, 0);
        for &index in &shown {
            let spans = profile.spans(index);
            let (lanes, no_room) = lanes(&spans, |span| span.activity, MAX_LANES);
            left_out += no_room;
            let max_bars = MAX_BARS / shown.len() / lanes.len().max(1);
            let lane = |(activity, spans): (Activity, Vec<&Span>)| {
                let width = merging_width(&spans, max_bars);
                resolution = width.max(resolution);
                Lane { activity, bars: bars(&spans, width, profile.start) }
            };
            let process = &profile.processes[index];
            ranks.push(RankLanes {
                rank: profile.ranks[index].rank,
                start: since_start(process.started),
                end: since_start(end_of(process)),
                log_end: end_of_full_log(process).map(since_start),
                lanes: lanes.into_iter().map(lane).collect(),
            });
        }

        let mut notes = Vec::new();
        if shown.len() < profile.ranks.len() {
            notes.push(format!(
                "It shows {} of the {} ranks: any that the others wait for, and an even sample.",
                shown.len(),
                count(profile.ranks.len() as u64)
            ));
        }
        if resolution > 0 {
            let width = duration(seconds(resolution));
            notes.push(format!("Short calls are merged into bars of up to {width}."));
        }
        if left_out > 0 {
            let calls = counted(left_out, "call");
            notes.push(format!("It leaves out {calls} beyond {MAX_LANES} at a time on one rank."));
        }
        let end = ranks.iter().map(|rank| rank.end).max().unwrap_or(0);
        Self { end, work: work(profile).map(|time| since_start(time).min(end)), ranks, notes }
    }
}

/// The indexes of the processes that get lanes.
fn ranks_to_show(profile: &Profile) -> BTreeSet<usize> {
    let all = profile.ranks.len();
    if all <= MAX_RANKS {
        return (0..all).collect();
    }
    let mut shown = BTreeSet::new();
    for culprit in profile.blame.waited_for.iter().take(MAX_CULPRITS) {
        let index = profile.ranks.partition_point(|rank| rank.rank < culprit.rank);
        shown.extend(index.saturating_sub(1)..all.min(index + 2));
    }
    let sample = MAX_RANKS - shown.len();
    shown.extend((0..sample).map(|step| step * (all - 1) / (sample - 1)));
    shown
}

/// From the first rank's end of start-up to the last call of `MPI_Finalize`, or to the end of the log.
fn work(profile: &Profile) -> [Time; 2] {
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for process in profile.processes {
        let first_calls = logged_calls(process).take(MAX_OPENING_CALLS);
        let opened = first_calls.filter(|call| is_opening(process, call)).last();
        let finalize = process.log.iter().rfind(|it| it.action == Action::Mpi(MpiAction::Finalize));
        starts.push(opened.and_then(|call| call.end).unwrap_or(process.started));
        let end = finalize.map(|event| event.call.start).or(end_of_full_log(process));
        ends.push(end.unwrap_or(end_of(process)));
    }
    [starts.into_iter().min().unwrap_or(0), ends.into_iter().max().unwrap_or(0)]
}

/// The least power of two to which a lane can be merged so that it has at most `max_bars`, or 0 if it
/// needs no merging.
fn merging_width(spans: &[&Span], max_bars: usize) -> u64 {
    if spans.len() <= max_bars {
        return 0;
    }
    let widths: Vec<u64> = (0..u64::BITS - 1).map(|power| 1 << power).collect();
    1 << widths.partition_point(|&width| bars(spans, width, 0).len() > max_bars)
}

/// Merges each run of spans that fits in `width`. The spans are in order, and do not overlap.
fn bars(spans: &[&Span], width: u64, origin: Time) -> Vec<Bar> {
    let mut bars: Vec<Bar> = Vec::new();
    let mut longest = 0;
    for span in spans {
        let (start, end) = (span.start.saturating_sub(origin), span.end.saturating_sub(origin));
        let new = Bar {
            start,
            end,
            row: span.row,
            spans: 1,
            covered: end - start,
            bytes: span.bytes,
            waited: span.wait.map_or(0, |(_, waited)| waited.min(end - start)),
            late_rank: span.wait.map(|(rank, _)| rank),
            is_unfinished: span.is_unfinished,
        };
        let Some(bar) = bars.last_mut().filter(|bar| end - bar.start < width) else {
            longest = new.covered;
            bars.push(new);
            continue;
        };
        if new.covered > longest {
            (longest, bar.row, bar.late_rank) = (new.covered, new.row, new.late_rank);
        }
        bar.end = end;
        bar.spans += 1;
        bar.covered += new.covered;
        bar.bytes = bar.bytes.saturating_add(new.bytes);
        bar.waited += new.waited;
        bar.is_unfinished |= new.is_unfinished;
    }
    bars
}
