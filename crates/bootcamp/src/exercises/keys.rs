//! Reads single keys from standard input, without waiting for Enter.

use std::{
    io::{self, BufReader, Read},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use rustix::termios::{self, LocalModes, OptionalActions, Termios};

const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;

/// The keyboard. Dropping it restores the terminal's settings.
pub(super) struct Keys {
    pressed: Receiver<u8>,
    /// `None` if the keys come from a pipe.
    original: Option<Termios>,
}

impl Keys {
    pub(super) fn listen() -> Self {
        let (sender, pressed) = mpsc::channel();
        let keys = Self { pressed, original: termios::tcgetattr(io::stdin()).ok() };
        keys.switch_off(LocalModes::ICANON | LocalModes::ECHO);
        thread::spawn(move || {
            BufReader::new(io::stdin())
                .bytes()
                .map_while(Result::ok)
                .try_for_each(|key| sender.send(key))
        });
        keys
    }

    /// The key that is pressed within `wait`. Ctrl-C, Ctrl-D and the end of the input all give `q`.
    pub(super) fn next(&self, wait: Duration) -> Option<char> {
        // Ctrl-C is a key only while we wait here. During a check it must be a signal, to end the job.
        self.switch_off(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG);
        let key = self.pressed.recv_timeout(wait);
        self.switch_off(LocalModes::ICANON | LocalModes::ECHO);
        match key {
            Ok(CTRL_C | CTRL_D) | Err(RecvTimeoutError::Disconnected) => Some('q'),
            Ok(key) => Some(key.into()),
            Err(RecvTimeoutError::Timeout) => None,
        }
    }

    fn switch_off(&self, modes: LocalModes) {
        if let Some(mut settings) = self.original.clone() {
            settings.local_modes -= modes;
            // If this fails, the keys still arrive after Enter.
            let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &settings);
        }
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        self.switch_off(LocalModes::empty());
    }
}
