//! What MPI's predefined datatypes hold, and which reductions are defined for them.

/// The kinds of value. Types of one class and size, such as `MPI_INT` and `MPI_INT32_T`, are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Signed,
    Unsigned,
    Character,
    Real,
    Complex,
    Logical,
    /// A value with its index, for `MPI_MINLOC` and `MPI_MAXLOC`.
    Pair,
    Byte,
    Packed,
}

/// The class of a predefined datatype, unless it is one of some MPI's own.
pub(super) fn class_of(name: &str) -> Option<Class> {
    // Fortran's types may have their size at the end, as in `MPI_REAL8`.
    let stem = name.strip_prefix("MPI_")?.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(match stem {
        _ if halves_of(name).is_some() => Class::Pair,
        "BYTE" => Class::Byte,
        "PACKED" => Class::Packed,
        "CHAR" | "WCHAR" | "CHARACTER" => Class::Character,
        "C_BOOL" | "CXX_BOOL" | "LOGICAL" => Class::Logical,
        "FLOAT" | "DOUBLE" | "LONG_DOUBLE" | "REAL" | "DOUBLE_PRECISION" => Class::Real,
        "SIGNED_CHAR" | "SHORT" | "LONG" | "LONG_LONG" | "LONG_LONG_INT" => Class::Signed,
        "AINT" | "OFFSET" | "COUNT" => Class::Signed,
        _ if stem.starts_with("INT") => Class::Signed,
        _ if stem.starts_with("UNSIGNED") || stem.starts_with("UINT") => Class::Unsigned,
        _ if stem.ends_with("COMPLEX") && !stem.starts_with('2') => Class::Complex,
        _ => return None,
    })
}

/// The two types in a [`Class::Pair`].
pub(super) fn halves_of(name: &str) -> Option<[&'static str; 2]> {
    Some(match name {
        "MPI_FLOAT_INT" => ["MPI_FLOAT", "MPI_INT"],
        "MPI_DOUBLE_INT" => ["MPI_DOUBLE", "MPI_INT"],
        "MPI_LONG_DOUBLE_INT" => ["MPI_LONG_DOUBLE", "MPI_INT"],
        "MPI_SHORT_INT" => ["MPI_SHORT", "MPI_INT"],
        "MPI_LONG_INT" => ["MPI_LONG", "MPI_INT"],
        "MPI_2INT" => ["MPI_INT"; 2],
        "MPI_2INTEGER" => ["MPI_INTEGER"; 2],
        "MPI_2REAL" => ["MPI_REAL"; 2],
        "MPI_2DOUBLE_PRECISION" => ["MPI_DOUBLE_PRECISION"; 2],
        _ => return None,
    })
}

/// The classes that the standard defines an operation for, and the same in words.
pub(super) fn domain_of(operation: &str) -> Option<(&'static [Class], &'static str)> {
    use Class::*;
    Some(match operation {
        "MPI_MIN" | "MPI_MAX" => (&[Signed, Unsigned, Real], "integer and floating-point types"),
        "MPI_SUM" | "MPI_PROD" => {
            (&[Signed, Unsigned, Real, Complex], "integer, floating-point and complex types")
        }
        "MPI_LAND" | "MPI_LOR" | "MPI_LXOR" => {
            (&[Signed, Unsigned, Logical], "integer and logical types")
        }
        "MPI_BAND" | "MPI_BOR" | "MPI_BXOR" => {
            (&[Signed, Unsigned, Byte], "integer types and MPI_BYTE")
        }
        "MPI_MINLOC" | "MPI_MAXLOC" => {
            (&[Pair], "pairs of a value and an index, such as MPI_DOUBLE_INT")
        }
        _ => return None,
    })
}
