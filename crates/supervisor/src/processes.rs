//! Finds a job's processes in `/proc`.

use std::{collections::BTreeMap, fs, path::Path};

use libc::pid_t;

/// The processes of one running job.
#[derive(Debug)]
pub struct Processes {
    pub(crate) reaper: pid_t,
}

impl Processes {
    /// Their ids, parents first. Each call reads all of `/proc`, so do not ask too often.
    pub fn ids(&self) -> Vec<i32> {
        let mut children = children_by_parent();
        let mut found = children.remove(&self.reaper).unwrap_or_default();
        let mut next = 0;
        while let Some(parent) = found.get(next) {
            found.extend(children.remove(parent).unwrap_or_default());
            next += 1;
        }
        found
    }
}

fn children_by_parent() -> BTreeMap<pid_t, Vec<pid_t>> {
    let mut children = BTreeMap::<_, Vec<_>>::new();
    // The ids in another PID namespace's `/proc` would name unrelated processes here.
    let own_id = std::process::id().to_string();
    if !fs::read_link("/proc/self").is_ok_and(|id| id == Path::new(&own_id)) {
        return children;
    }
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(id) = entry.file_name().to_str().and_then(|name| name.parse().ok())
            && let Ok(text) = fs::read(entry.path().join("stat"))
            && let Some(stat) = Stat::parse(&text)
        {
            children.entry(stat.parent).or_default().push(id);
        }
    }
    children
}

/// What we use of `/proc/PID/stat`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stat {
    pub(crate) suspended: bool,
    parent: pid_t,
}

impl Stat {
    /// Parses `PID (NAME) STATE PARENT ...`. The name may hold any bytes, parentheses too.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let after_name = text.rsplit(|&byte| byte == b')').next()?;
        let mut fields = str::from_utf8(after_name).ok()?.split_whitespace();
        Some(Self { suspended: fields.next()? == "T", parent: fields.next()?.parse().ok()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pose_as_the_fields_after_it() {
        let stat = Stat::parse(b"7 (a) R 1 \xff\n) T 42 7 7 0");
        assert_eq!(stat, Some(Stat { suspended: true, parent: 42 }));
        assert_eq!(Stat::parse(b""), None);
    }
}
