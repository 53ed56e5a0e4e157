//! Writes the log in Chrome's JSON trace format, which Perfetto opens.
//!
//! Each rank is a process, with a track for each thread and stream. Each message is an arrow.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Write},
};

use serde::Serialize;

use super::{
    GENERATOR, Profile,
    ranks::logged_calls,
    spans::{Activity, Span, Track, lanes},
    units::{count, duration, seconds_between, shortened},
};
use crate::model::{Call, Time};

/// Perfetto runs in a browser's memory, so the trace ends after this many calls of all ranks.
const MAX_CALLS: usize = 500_000;
/// The work of an out-of-order queue overlaps, and needs several tracks.
const MAX_TRACKS_FOR_A_STREAM: usize = 64;
const MAX_NAME: usize = 200;
/// An arrow's ends lie so many nanoseconds inside their slices, so that rounding cannot move them out.
const INSET: u64 = 3;

/// What every trace begins with.
pub(super) fn opening() -> String {
    format!(r#"{{"otherData":{{"generator":"{GENERATOR}""#)
}

/// One event of the format. Times are in microseconds.
#[derive(Serialize)]
#[serde(tag = "ph")]
enum Event<'a> {
    /// Names or orders a process or a track.
    #[serde(rename = "M")]
    Metadata { name: &'a str, pid: usize, tid: usize, args: serde_json::Value },
    #[serde(rename = "X")]
    Slice {
        name: &'a str,
        cat: Activity,
        pid: usize,
        tid: usize,
        ts: f64,
        dur: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        args: Option<Args<'a>>,
    },
    #[serde(rename = "s")]
    ArrowTail(ArrowEnd),
    #[serde(rename = "f")]
    ArrowHead(ArrowEnd),
}

/// What Perfetto shows for the selected slice.
#[derive(Serialize)]
struct Args<'a> {
    at: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waited_for_rank: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<bool>,
}

#[derive(Serialize)]
struct ArrowEnd {
    name: &'static str,
    cat: &'static str,
    /// With "e", it binds to the slice that encloses `ts`.
    bp: &'static str,
    id: usize,
    pid: usize,
    tid: usize,
    ts: f64,
}

/// A trace that is being written.
struct Trace<'a> {
    profile: &'a Profile<'a>,
    output: &'a mut dyn Write,
    /// The name and the source line of each row of the table of calls.
    labels: &'a [(String, String)],
    /// The last number that a process or a track got. Perfetto wants them all different.
    last_id: usize,
    /// The process and the track of each MPI call's slice, by rank and call number.
    anchors: HashMap<(u32, u64), (usize, usize)>,
}

impl Profile<'_> {
    /// Writes a trace that Perfetto opens. It ends after the job's first 500,000 calls.
    pub fn write_trace(&self, output: &mut dyn Write) -> io::Result<()> {
        self.write_trace_of_first(MAX_CALLS, output)
    }

    /// A sentence on where the trace ends, if the log has more calls than it can hold.
    pub fn trace_limit(&self) -> Option<String> {
        Some(self.limit_note(MAX_CALLS, self.start_of_call(MAX_CALLS)?))
    }

    fn limit_note(&self, max_calls: usize, end: Time) -> String {
        let (calls, covered) = (count(max_calls as u64), seconds_between(self.start, end));
        format!("The trace holds only the first {calls} calls, which is {}.", duration(covered))
    }

    /// When the logged call with this place among those of all ranks started.
    fn start_of_call(&self, place: usize) -> Option<Time> {
        let calls = self.processes.iter().flat_map(logged_calls);
        let mut starts: Vec<Time> = calls.map(|call| call.start).collect();
        (place < starts.len()).then(|| *starts.select_nth_unstable(place).1)
    }

    pub(super) fn write_trace_of_first(
        &self,
        max_calls: usize,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let end = self.start_of_call(max_calls);
        let mut notes = self.notes.clone();
        notes.extend(end.map(|end| self.limit_note(max_calls, end)));
        write!(output, r#"{},"notes":"#, opening())?;
        serde_json::to_writer(&mut *output, &notes)?;
        write!(output, r#"}},"displayTimeUnit":"ns","traceEvents":["#)?;

        let labels: Vec<(String, String)> = (self.calls.rows.iter())
            .map(|row| {
                (shortened(&row.name, MAX_NAME), shortened(&row.location.to_string(), MAX_NAME))
            })
            .collect();
        let mut trace =
            Trace { profile: self, output, labels: &labels, last_id: 0, anchors: HashMap::new() };
        for index in 0..self.processes.len() {
            trace.add_process(index, end.unwrap_or(Time::MAX))?;
        }
        trace.add_arrows()?;
        writeln!(output, "\n]}}")
    }
}

impl Trace<'_> {
    fn add(&mut self, event: Event) -> io::Result<()> {
        // The first process's name is the first event.
        let is_first = matches!(event, Event::Metadata { name: "process_name", pid: 1, .. });
        self.output.write_all(if is_first { b"\n" } else { b",\n" })?;
        Ok(serde_json::to_writer(&mut *self.output, &event)?)
    }

    fn microseconds(&self, time: Time) -> f64 {
        time.saturating_sub(self.profile.start) as f64 / 1e3
    }

    fn add_process(&mut self, index: usize, end: Time) -> io::Result<()> {
        let profile = self.profile;
        let rank = &profile.ranks[index];
        let simulated = if profile.is_simulated { "simulated " } else { "" };
        self.last_id += 1;
        let pid = self.last_id;
        // Perfetto puts its own number after each name, so a name does not end in one.
        let gpus = if profile.is_simulated { ", simulated GPUs" } else { "" };
        let name = format!("rank {} ({}{gpus})", rank.rank, shortened(&rank.host, MAX_NAME));
        let named = |name| serde_json::json!({ "name": name });
        self.add(Event::Metadata { name: "process_name", pid, tid: pid, args: named(name) })?;
        let args = serde_json::json!({ "sort_index": index });
        self.add(Event::Metadata { name: "process_sort_index", pid, tid: pid, args })?;

        let spans = profile.spans(index);
        let before_end = spans.iter().take_while(|span| span.start < end);
        let (tracks, _) = lanes(before_end, |span| span.track, MAX_TRACKS_FOR_A_STREAM);
        // A stream's own id is an address, which would tell the reader nothing.
        let mut streams = HashMap::new();
        for (track, spans) in tracks {
            let name = match track {
                Track::Thread(thread) => format!("host (thread {thread})"),
                Track::Stream(stream) => {
                    let next = streams.len();
                    format!("{simulated}device (stream {})", streams.entry(stream).or_insert(next))
                }
            };
            self.last_id += 1;
            let tid = self.last_id;
            self.add(Event::Metadata { name: "thread_name", pid, tid, args: named(name) })?;
            for span in spans {
                self.add_slice(pid, tid, span)?;
                if span.activity == Activity::Mpi {
                    self.anchors.insert((rank.rank, span.call), (pid, tid));
                }
            }
        }
        Ok(())
    }

    fn add_slice(&mut self, pid: usize, tid: usize, span: &Span) -> io::Result<()> {
        let (name, at) = &self.labels[span.row];
        let args = Args {
            at,
            bytes: (span.bytes > 0).then_some(span.bytes),
            waited_for_rank: span.wait.map(|(rank, _)| rank),
            unfinished: span.is_unfinished.then_some(true),
        };
        let (ts, dur) = (self.microseconds(span.start), (span.end - span.start) as f64 / 1e3);
        self.add(Event::Slice { name, cat: span.activity, pid, tid, ts, dur, args: Some(args) })
    }

    /// An arrow goes from the start of a send to the end of the call that completed its receive.
    ///
    /// Perfetto turns an arrow round if its head is in the slice that started first, as a receive
    /// that waited did. So the head is in a tiny slice of its own, at the receive's end.
    fn add_arrows(&mut self) -> io::Result<()> {
        let mut marked = HashSet::new();
        for (id, (send, receive)) in self.profile.matching.pairs().enumerate() {
            let Some((completer, _)) = receive.completion.filter(|_| send.is_certain) else {
                continue;
            };
            let end_in = |rank: u32, call: &Call, time: Time| {
                let &(pid, tid) = self.anchors.get(&(rank, call.number))?;
                let ts = self.microseconds(time);
                Some(ArrowEnd { name: "message", cat: "mpi", bp: "e", id, pid, tid, ts })
            };
            let sent = send.call.start.saturating_add(INSET);
            let mark = completer.end.unwrap_or(0).saturating_sub(3 * INSET);
            if sent < mark
                && let Some(tail) = end_in(send.rank, send.call, sent)
                && let Some(head) = end_in(receive.rank, completer, mark + INSET)
            {
                if marked.insert((receive.rank, completer.number)) {
                    let ArrowEnd { pid, tid, .. } = head;
                    let (ts, dur) = (self.microseconds(mark), 2.0 * INSET as f64 / 1e3);
                    let (name, cat) = ("received", Activity::Mpi);
                    self.add(Event::Slice { name, cat, pid, tid, ts, dur, args: None })?;
                }
                self.add(Event::ArrowTail(tail))?;
                self.add(Event::ArrowHead(head))?;
            }
        }
        Ok(())
    }
}
