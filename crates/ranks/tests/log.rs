//! A launcher forwards each write as it comes, so a line must be a single write.

use std::{
    env,
    os::{fd::OwnedFd, unix::net::UnixDatagram},
    process::Command,
};

const IS_CHILD: &str = "LOGS_ONE_LINE";

#[test]
fn a_logged_line_is_one_write() {
    if let Ok(name) = env::var(IS_CHILD) {
        return ranks::log(format_args!("MPI: {name}"));
    }
    // A datagram socket keeps the writes apart.
    let (reader, writer) = UnixDatagram::pair().unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    child.arg("--nocapture").env(IS_CHILD, "any").stderr(OwnedFd::from(writer));
    assert!(child.output().unwrap().status.success());

    reader.set_nonblocking(true).unwrap();
    let mut first_write = [0; 64];
    let length = reader.recv(&mut first_write).unwrap();
    assert_eq!(&first_write[..length], b"MPI: any\n");
}
