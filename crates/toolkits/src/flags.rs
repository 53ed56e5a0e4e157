//! Reads the flags that a compiler wrapper or pkg-config prints.

/// The value of each argument that starts with `flag`: for `-L`, the library folders.
pub(crate) fn values_of<T: From<String>>(arguments: &[String], flag: &str) -> Vec<T> {
    let values = arguments.iter().filter_map(|argument| argument.strip_prefix(flag));
    values.map(|value| value.to_owned().into()).collect()
}
