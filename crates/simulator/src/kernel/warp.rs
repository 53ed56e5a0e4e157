//! Shuffles and votes, in which the lanes of a warp exchange values.

use std::ptr;

use super::{
    Fault,
    abi::Site,
    block::{Thread, Wait},
    finding::{Finding, Result, coordinates},
};

#[derive(Clone, Copy)]
pub(super) struct WarpCall<'a> {
    pub(super) site: &'a Site,
    /// The lanes that must take part. With `None`, as in HIP's `__shfl`, the active ones do.
    pub(super) mask: Option<u64>,
    pub(super) value: u64,
    pub(super) question: Question,
}

#[derive(Clone, Copy)]
pub(super) enum Question {
    /// What is this lane's value?
    ValueOf(usize),
    /// Which lanes have this value?
    LanesWith(u64),
}

impl WarpCall<'_> {
    pub(super) fn check_caller(&self, lane: usize) -> Result {
        let Some(mask) = self.mask.filter(|mask| mask >> lane & 1 == 0) else { return Ok(()) };
        let what = format!("lane {lane} makes a warp call whose mask, {mask:#x}, leaves it out");
        Err(Finding::error(Fault::Barrier, self.site, what)
            .fix("name every lane that makes the call; an AMD wavefront of 64 needs a 64-bit mask"))
    }
}

/// The positions of the bits that are set.
pub(super) fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

fn call_of<'a>(thread: &Thread<'a>) -> Option<WarpCall<'a>> {
    if let Wait::Warp(call) = thread.wait { Some(call) } else { None }
}

fn lanes_where(warp: &[Thread<'_>], holds: impl Fn(&Thread<'_>) -> bool) -> u64 {
    warp.iter().rfold(0, |mask, thread| mask << 1 | u64::from(holds(thread)))
}

/// Answers each call that all of its lanes have reached, and returns the lanes that go on.
pub(super) fn release(warp: &mut [Thread<'_>]) -> u64 {
    let live = lanes_where(warp, |it| !matches!(it.wait, Wait::Nothing));
    let (mut seen, mut released) = (0, 0);
    for lane in 0..warp.len() {
        let mask = call_of(&warp[lane]).and_then(|call| call.mask);
        let Some(mask) = mask.filter(|_| seen >> lane & 1 == 0) else { continue };
        let group = lanes_where(warp, |it| call_of(it).is_some_and(|it| it.mask == Some(mask)));
        seen |= group;
        if group == mask & live {
            answer(warp, group);
            released |= group;
        }
    }
    // Which lanes are active at a call is known only when no lane can still get there.
    if released == 0 && !warp.iter().any(|it| matches!(it.wait, Wait::Turn)) {
        released = earliest_active_group(warp);
        answer(warp, released);
    }
    released
}

/// Lanes that have diverged wait at different calls. Those that are earliest in the source go
/// first, so that they catch up with the others, as a GPU's lanes do at the end of a branch.
fn earliest_active_group(warp: &[Thread<'_>]) -> u64 {
    let calls = warp.iter().filter_map(call_of).filter(|call| call.mask.is_none());
    let Some(first) = calls.min_by_key(|call| call.site.order) else { return 0 };
    lanes_where(warp, |it| call_of(it).is_some_and(|call| ptr::eq(call.site, first.site)))
}

fn answer(warp: &mut [Thread<'_>], group: u64) {
    let mut values = [0; 64];
    for lane in lanes(group) {
        values[lane] = call_of(&warp[lane]).map_or(0, |call| call.value);
    }
    // In a ballot all lanes ask the same, so the last answer is kept.
    let mut last: Option<(u64, u64)> = None;
    for lane in lanes(group) {
        let Some(call) = call_of(&warp[lane]) else { continue };
        warp[lane].answer = match (call.question, last) {
            // A lane that takes no part gives 0.
            (Question::ValueOf(source), _) => values[source % 64],
            (Question::LanesWith(wanted), Some((asked, found))) if asked == wanted => found,
            (Question::LanesWith(wanted), _) => {
                let found = lanes(group).filter(|&it| values[it] == wanted).map(|it| 1 << it).sum();
                last = Some((wanted, found));
                found
            }
        };
    }
}

/// When no thread of the block can go on, fails with the first warp call that lacks a lane.
pub(super) fn explain_deadlock(threads: &[Thread<'_>], warp_size: usize) -> Result {
    for (number, thread) in threads.iter().enumerate() {
        let Some(WarpCall { site, mask: Some(mask), .. }) = call_of(thread) else { continue };
        let warp = &threads[number - number % warp_size..];
        let named = lanes(mask).filter(|&lane| lane < warp_size).filter_map(|lane| warp.get(lane));
        for other in named {
            let elsewhere = match other.wait {
                Wait::Barrier => "at __syncthreads()".into(),
                Wait::Warp(call) if call.mask != Some(mask) => {
                    format!("with another mask, at {}", call.site)
                }
                _ => continue,
            };
            let other = coordinates(other.index);
            return Err(Finding::error(Fault::Barrier, site, "a warp call waits for ever")
                .by(number)
                .detail(format!(
                    "its mask, {mask:#x}, names thread {other}, which waits {elsewhere}"
                ))
                .fix("make the call in every lane that the mask names, or narrow the mask"));
        }
    }
    Ok(())
}
