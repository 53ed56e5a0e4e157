//! A kernel's `printf`. The C library formats each conversion, so the output is the same as C's.

use std::ffi::CString;

use super::finding::Result;

/// A conversion's width, precision and result are cut to this many bytes.
const MAX_FIELD: usize = 1 << 16;

/// Appends the formatted text. Each argument is a 64-bit integer, a pointer, or a double's bits.
pub(super) fn format(
    output: &mut Vec<u8>,
    format: &[u8],
    arguments: &[u64],
    mut read_string: impl FnMut(usize, usize) -> Result<Vec<u8>>,
) -> Result {
    let mut arguments = arguments.iter().copied();
    let mut next = || arguments.next().unwrap_or(0);
    let mut rest = format;
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        output.extend(&rest[..percent]);
        rest = &rest[percent + 1..];
        let start = rest;
        let mut spec = format!("%{}", take(&mut rest, b"-+ #0"));
        if let Some(width) = number(&mut rest, &mut next) {
            spec += &width.to_string();
        }
        let mut precision = None;
        if !take(&mut rest, b".").is_empty() {
            precision = usize::try_from(number(&mut rest, &mut next).unwrap_or(0)).ok();
            spec.extend(precision.map(|digits| format!(".{digits}")));
        }
        let bits = match take(&mut rest, b"hlLjzt").as_str() {
            "hh" => 8,
            "h" => 16,
            "" => 32,
            _ => 64,
        };
        let conversion = rest.split_off_first().map_or('\0', |&byte| char::from(byte));
        match conversion {
            '%' => output.push(b'%'),
            'd' | 'i' => {
                let value = (next() as i64) << (64 - bits) >> (64 - bits);
                append(output, &format!("{spec}lld"), Value::Integer(value as u64));
            }
            'u' | 'o' | 'x' | 'X' => {
                let value = next() << (64 - bits) >> (64 - bits);
                append(output, &format!("{spec}ll{conversion}"), Value::Integer(value));
            }
            'c' | 'p' => append(output, &format!("{spec}{conversion}"), Value::Integer(next())),
            'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A' => {
                append(
                    output,
                    &format!("{spec}{conversion}"),
                    Value::Float(f64::from_bits(next())),
                );
            }
            's' => {
                let mut text = match next() as usize {
                    0 => b"(null)".to_vec(),
                    address => read_string(address, precision.unwrap_or(MAX_FIELD))?,
                };
                text.push(0);
                append(output, &format!("{spec}s"), Value::Integer(text.as_ptr() as u64));
            }
            _ => {
                output.push(b'%');
                output.extend(&start[..start.len() - rest.len()]);
            }
        }
    }
    output.extend(rest);
    Ok(())
}

/// Removes the leading bytes that are in `set`, and returns them.
fn take(rest: &mut &[u8], set: &[u8]) -> String {
    let (taken, after) = rest.split_at(rest.iter().take_while(|byte| set.contains(byte)).count());
    *rest = after;
    String::from_utf8_lossy(taken).into_owned()
}

/// A width or a precision, which `*` takes from the arguments.
fn number(rest: &mut &[u8], next: &mut impl FnMut() -> u64) -> Option<i32> {
    let number = match take(rest, b"*").as_str() {
        "" => take(rest, b"0123456789").parse().ok()?,
        _ => next() as i32,
    };
    Some(number.clamp(-(MAX_FIELD as i32), MAX_FIELD as i32))
}

enum Value {
    Integer(u64),
    Float(f64),
}

fn append(output: &mut Vec<u8>, spec: &str, value: Value) {
    let Ok(spec) = CString::new(spec) else { return };
    output.reserve(MAX_FIELD + 1);
    let (end, size) = (output.spare_capacity_mut().as_mut_ptr().cast(), MAX_FIELD + 1);
    // SAFETY: `spec` has one conversion, which fits the value. `snprintf` writes at most `size`
    // bytes, which are reserved, and returns how many it would have written without the NUL.
    unsafe {
        let length = match value {
            Value::Integer(value) => libc::snprintf(end, size, spec.as_ptr(), value),
            Value::Float(value) => libc::snprintf(end, size, spec.as_ptr(), value),
        };
        output.set_len(output.len() + (length.max(0) as usize).min(MAX_FIELD));
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn formatted(text: &str, arguments: &[u64]) -> String {
        let mut output = Vec::new();
        let read = |_, limit| Ok(b"warp".iter().copied().take(limit).collect());
        assert!(format(&mut output, text.as_bytes(), arguments, read).is_ok());
        String::from_utf8_lossy(&output).into_owned()
    }

    #[test]
    fn conversions_are_those_of_c() {
        let minus_two = u64::from(-2_i32 as u32);
        assert_eq!(formatted("%d %u %hhx", &[minus_two; 3]), "-2 4294967294 fe");
        assert_eq!(formatted("%ld %zu%%", &[1 << 40, 7]), "1099511627776 7%");
        assert_eq!(formatted("%6.2f|%-4c|", &[1.5_f64.to_bits(), 65]), "  1.50|A   |");
        assert_eq!(formatted("%*d|%.*s|%s", &[minus_two, 5, 2, 1, 0]), "5 |wa|(null)");
        assert_eq!(formatted("%n 100%", &[1]), "%n 100%");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn text_before_any_conversion_is_kept(text in "[^%]{0,9}", rest in "[-%.*0-9a-zé ]{0,12}", arguments: [u64; 3]) {
            let output = formatted(&format!("{text}{rest}"), &arguments);
            prop_assert!(output.starts_with(&text));
        }
    }
}
