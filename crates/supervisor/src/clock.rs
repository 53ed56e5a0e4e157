//! A job's running time, which leaves out the time that it is queued or suspended.

use std::{
    mem, ptr,
    time::{Duration, Instant},
};

pub(crate) struct Clock {
    limit: Option<Duration>,
    start: Instant,
    suspended: bool,
    /// Only a remote job has one. Its ranks run on while we are suspended, and so does its clock.
    alarm: Option<Alarm>,
}

impl Clock {
    pub(crate) fn start(limit: Option<Duration>, remote: bool) -> Self {
        let alarm = if remote && limit.is_some() { Alarm::new() } else { None };
        let mut clock = Self { limit, start: Instant::now(), suspended: false, alarm };
        clock.reset();
        clock
    }

    pub(crate) fn reset(&mut self) {
        self.start = Instant::now();
        if let (Some(alarm), Some(limit)) = (&self.alarm, self.limit) {
            alarm.set(limit);
        }
    }

    pub(crate) fn suspend(&mut self) {
        self.suspended = self.alarm.is_none();
    }

    pub(crate) fn resume(&mut self, pause: Duration) {
        if mem::take(&mut self.suspended) {
            // The clock may have been reset since the pause began.
            self.start = Instant::now().min(self.start + pause);
        }
    }

    pub(crate) fn has_expired(&self, now: Instant) -> bool {
        !self.suspended && self.limit.is_some_and(|limit| now - self.start >= limit)
    }
}

/// A kernel timer that sends us SIGCONT, which resumes a suspended process and leaves others alone.
struct Alarm(libc::timer_t);

impl Alarm {
    fn new() -> Option<Self> {
        // SAFETY: a zeroed `sigevent` is valid, and both pointers are to locals.
        unsafe {
            let (mut event, mut timer): (libc::sigevent, _) = (mem::zeroed(), ptr::null_mut());
            event.sigev_notify = libc::SIGEV_SIGNAL;
            event.sigev_signo = libc::SIGCONT;
            let result = libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer);
            (result == 0).then(|| Self(timer))
        }
    }

    fn set(&self, delay: Duration) {
        // SAFETY: the timer exists until `drop`, and a zeroed `itimerspec` is valid.
        unsafe {
            let mut time: libc::itimerspec = mem::zeroed();
            time.it_value.tv_sec = delay.as_secs().try_into().unwrap_or(libc::time_t::MAX);
            time.it_value.tv_nsec = delay.subsec_nanos().into();
            // It repeats, in case we are suspended again before the job has been ended.
            time.it_interval.tv_sec = 1;
            libc::timer_settime(self.0, 0, &time, ptr::null_mut());
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        // SAFETY: the timer exists, and is not used again.
        unsafe { libc::timer_delete(self.0) };
    }
}
