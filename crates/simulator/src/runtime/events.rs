//! Events: marks in a stream that the host or another stream can wait for.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use super::{Api, Error, Handle, Result, Session, new_handle, progress::Work, queue::Ticket};

const DISABLE_TIMING: u32 = 2;
const INTERPROCESS: u32 = 4;

#[derive(Clone)]
pub(super) struct Event {
    pub(super) device: usize,
    is_timed: bool,
    /// Whether an idle stream reaches it only when the work after it runs.
    is_always_queued: bool,
    /// Its latest record, if that had to be queued.
    ticket: Option<Ticket>,
    /// When its stream reached the latest record. It is `None` if it has never been recorded.
    reached: Option<Arc<OnceLock<Instant>>>,
}

impl Session {
    pub(crate) fn create_event(&mut self, flags: u32) -> Result<Handle> {
        let device = self.usable_device()?;
        let is_timed = flags & DISABLE_TIMING == 0;
        // HIP's three highest flags choose memory fences, which make no difference here.
        let known = if self.api == Api::Hip { 0xE000_0007 } else { 7 };
        if flags & !known != 0 || (flags & INTERPROCESS != 0 && is_timed) {
            return Err(Error::InvalidValue);
        }
        let handle = new_handle();
        let event =
            Event { device, is_timed, is_always_queued: false, ticket: None, reached: None };
        self.events.insert(handle, event);
        Ok(handle)
    }

    /// Makes an event for `profile`, whose times leave out how long work lay in the queue.
    pub(crate) fn create_timer(&mut self) -> Result<Handle> {
        let handle = self.create_event(0)?;
        self.events.entry(handle).and_modify(|event| event.is_always_queued = true);
        Ok(handle)
    }

    pub(crate) fn destroy_event(&mut self, handle: Handle) -> Result {
        let event = self.events.remove(&handle).ok_or(Error::InvalidHandle)?;
        self.status(event.device)
    }

    fn event(&self, handle: Handle) -> Result<Event> {
        self.events.get(&handle).cloned().ok_or(Error::InvalidHandle)
    }

    pub(crate) fn record_event(&mut self, handle: Handle, stream: Handle) -> Result {
        let (event, stream) = (self.event(handle)?, self.usable_stream(stream)?);
        if event.device != stream.device {
            return Err(Error::InvalidHandle);
        }
        let reached = Arc::new(OnceLock::new());
        let time = reached.clone();
        let mark = move || _ = time.set(Instant::now());
        let is_idle = self.queue.are_done(&self.predecessors(stream));
        let ticket = if is_idle && !event.is_always_queued {
            mark();
            None
        } else {
            Some(self.submit(&[stream], Work::action(move |_| mark()))?)
        };
        self.events.insert(handle, Event { ticket, reached: Some(reached), ..event });
        Ok(())
    }

    /// Makes later work in `stream` wait for the event's latest record.
    pub(crate) fn wait_for_event(&mut self, stream: Handle, event: Handle) -> Result {
        let (event, stream) = (self.event(event)?, self.usable_stream(stream)?);
        if !self.queue.are_done(event.ticket.as_slice()) {
            self.submit_after(&[stream], Work::action(|_| {}), event.ticket)?;
        }
        Ok(())
    }

    pub(crate) fn synchronize_event(&mut self, event: Handle) -> Result {
        let event = self.event(event)?;
        self.synchronize(event.device, event.ticket.as_slice())
    }

    pub(crate) fn query_event(&mut self, event: Handle) -> Result {
        let event = self.event(event)?;
        self.query(event.device, event.ticket.as_slice())
    }

    /// The host's time between two events. It says nothing about a real GPU's.
    pub(crate) fn elapsed_milliseconds(&mut self, start: Handle, stop: Handle) -> Result<f32> {
        let (start, stop) = (self.event(start)?, self.event(stop)?);
        self.status(stop.device)?;
        let are_comparable = start.is_timed && stop.is_timed && start.device == stop.device;
        let (Some(started), Some(stopped), true) = (start.reached, stop.reached, are_comparable)
        else {
            return Err(Error::InvalidHandle);
        };
        let stopped = stopped.get().ok_or(Error::NotReady)?;
        // Programs wait only for the later event, since a GPU has passed the earlier one by then.
        self.advance(start.ticket.as_slice());
        let started = started.get().ok_or(Error::NotReady)?;
        // As on a GPU, it is negative if the events were reached in the other order.
        let since = |late: &Instant, early: &Instant| late.duration_since(*early).as_secs_f32();
        Ok((since(stopped, started) - since(started, stopped)) * 1000.0)
    }
}
