//! The probe's side: answer one request.

use std::{
    io::{self, Write},
    thread,
};

use causes::{Failure, Result};
use rustix::process::{self, Resource, Rlimit, Signal};
use serde::Serialize;

use super::{
    level_zero, mpi, opencl, vendor,
    wire::{MARK, Message, Request},
};

/// Answers the request that the parent process wrote, on standard output.
pub fn serve(request: &str) -> Result {
    let request = serde_json::from_str(request).map_err(|error| {
        Failure::usage(format!("this is no request for a probe: {error}"))
            .fix(format!("{} doctor, which writes them", causes::command_name()))
    })?;
    // A crash here is an answer, and should leave no file in the user's folder.
    let _ = process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    // Standard input ends when the parent does. Only a group that this process leads is killed.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::kill_process_group(process::getpid(), Signal::KILL)
    });
    match request {
        Request::Cuda => answer(vendor::cuda()),
        Request::Hip(libraries) => answer(vendor::hip(&libraries)),
        Request::OpenClLoader(library) => answer(opencl::loader(&library)),
        Request::OpenClDriver(library) => answer(opencl::driver(&library)),
        Request::LevelZero => answer(level_zero::count()),
        Request::Mpi { library, start } => answer(mpi::question(&library, start)),
    }
    Ok(())
}

/// Tells the parent which call comes next.
pub(super) fn announce(call: &str) {
    send(&Message::<()>::Calling(call.into()));
}

fn answer(result: Result<impl Serialize>) {
    send(&Message::Done(result.map_err(Into::into)));
}

fn send(message: &Message<impl Serialize>) {
    let json = serde_json::to_string(message).unwrap_or_default();
    // A driver may have left its own line unfinished. If the parent is gone, no one is left to tell.
    let _ = io::stdout().write_all(format!("\n{MARK}{json}\n").as_bytes());
}
