//! Checks Level Zero. The steps use Intel GPUs through OpenCL, so only other programs need it.

use causes::Failure;
use toolkits::Env;

use super::{Check, Section, State};
use crate::probe::{self, LevelZero, Request};

pub(super) fn section(env: &Env) -> Section {
    let missing = |what: String, fix: &str| {
        Check::failed("loader", State::Missing, Failure::unavailable(what).fix(fix))
    };
    let check = match probe::ask(env, &Request::LevelZero) {
        Ok(None) => missing(
            "found no libze_loader.so.1".into(),
            "for an Intel GPU, load a oneAPI module or install libze1",
        ),
        Ok(Some(LevelZero { file, devices: 0 })) => missing(
            format!("{} sees no device", file.display()),
            "run on a node with an Intel GPU and its driver (libze-intel-gpu1)",
        ),
        Ok(Some(LevelZero { file, devices })) => {
            Check::found("loader", format!("{}, devices: {devices}", file.display()))
        }
        Err(failure) => Check::failed("loader", State::Warning, failure),
    };
    Section { title: "Level Zero".into(), checks: vec![check] }
}
