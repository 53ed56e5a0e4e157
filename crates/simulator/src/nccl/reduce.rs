//! NCCL's data types, and the arithmetic of its reductions.

use super::small_float::{BFLOAT16, E4M3, E5M2, HALF};

/// `ncclDataType_t`, in the order of its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DataType {
    Int8,
    Uint8,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float16,
    Float32,
    Float64,
    Bfloat16,
    Float8e4m3,
    Float8e5m2,
}

/// `ncclRedOp_t`, in the order of its values. All that a program creates are `PreMulSum`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Op {
    Sum,
    Prod,
    Max,
    Min,
    Avg,
    PreMulSum,
}

impl Op {
    pub(super) const ALL: [Self; 6] =
        [Self::Sum, Self::Prod, Self::Max, Self::Min, Self::Avg, Self::PreMulSum];
}

/// Calls `$function` with the Rust type that stands for `$data_type`.
macro_rules! for_type {
    ($data_type:expr, $function:ident $arguments:tt) => {
        match $data_type {
            DataType::Int8 => $function::<i8> $arguments,
            DataType::Uint8 => $function::<u8> $arguments,
            DataType::Int32 => $function::<i32> $arguments,
            DataType::Uint32 => $function::<u32> $arguments,
            DataType::Int64 => $function::<i64> $arguments,
            DataType::Uint64 => $function::<u64> $arguments,
            DataType::Float16 => $function::<Half> $arguments,
            DataType::Float32 => $function::<f32> $arguments,
            DataType::Float64 => $function::<f64> $arguments,
            DataType::Bfloat16 => $function::<Bfloat16> $arguments,
            DataType::Float8e4m3 => $function::<Float8e4m3> $arguments,
            DataType::Float8e5m2 => $function::<Float8e5m2> $arguments,
        }
    };
}

impl DataType {
    pub(super) fn from_code(code: usize) -> Option<Self> {
        use DataType::*;
        let integers = [Int8, Uint8, Int32, Uint32, Int64, Uint64];
        let floats = [Float16, Float32, Float64, Bfloat16, Float8e4m3, Float8e5m2];
        integers.into_iter().chain(floats).nth(code)
    }

    pub(super) fn size(self) -> usize {
        for_type!(self, size_of())
    }

    /// Multiplies each element of `data` by `scalar`.
    pub(super) fn scale(self, data: &mut [u8], scalar: &[u8]) {
        for_type!(self, scale(data, scalar))
    }

    /// Combines the ranks' `inputs` in their order, so that every rank rounds in the same way.
    pub(super) fn reduce(self, op: Op, inputs: &[&[u8]], output: &mut [u8]) {
        for_type!(self, reduce(op, inputs, output))
    }
}

fn scale<T: Element>(data: &mut [u8], scalar: &[u8]) {
    for bytes in data.chunks_exact_mut(size_of::<T>()) {
        T::read(bytes).combine(Op::Prod, T::read(scalar)).write(bytes);
    }
}

fn reduce<T: Element>(op: Op, inputs: &[&[u8]], output: &mut [u8]) {
    for (index, bytes) in output.chunks_exact_mut(size_of::<T>()).enumerate() {
        let values = inputs.iter().map(|input| T::read(&input[index * bytes.len()..]));
        let result = match op {
            Op::Avg => T::average(values, inputs.len()),
            _ => values.reduce(|total, value| total.combine(op, value)),
        };
        if let Some(result) = result {
            result.write(bytes);
        }
    }
}

trait Element: Copy {
    fn read(bytes: &[u8]) -> Self;
    fn write(self, bytes: &mut [u8]);
    fn combine(self, op: Op, other: Self) -> Self;
    /// As in NCCL, integers are divided after the sum, and floats are scaled before it.
    fn average(values: impl Iterator<Item = Self>, count: usize) -> Option<Self>;
}

macro_rules! read_and_write {
    ($bits:ty, $wrap:expr, $unwrap:expr) => {
        fn read(bytes: &[u8]) -> Self {
            $wrap(<$bits>::from_ne_bytes(std::array::from_fn(|index| bytes[index])))
        }

        fn write(self, bytes: &mut [u8]) {
            bytes.copy_from_slice(&<$bits>::to_ne_bytes($unwrap(self)));
        }
    };
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Element for $type {
            read_and_write!($type, Self::from, Self::from);

            fn combine(self, op: Op, other: Self) -> Self {
                match op {
                    Op::Sum | Op::Avg | Op::PreMulSum => self.wrapping_add(other),
                    Op::Prod => self.wrapping_mul(other),
                    Op::Max => self.max(other),
                    Op::Min => self.min(other),
                }
            }

            fn average(values: impl Iterator<Item = Self>, count: usize) -> Option<Self> {
                Some((i128::from(values.reduce(Self::wrapping_add)?) / count as i128) as Self)
            }
        }
    )*};
}
integers!(i8, u8, i32, u32, i64, u64);

/// Each operation is done in `f64` and rounded, which gives what the narrower type's own would.
macro_rules! float {
    ($type:ty, $bits:ty, $wrap:expr, $unwrap:expr, $widen:expr, $round:expr) => {
        impl Element for $type {
            read_and_write!($bits, $wrap, $unwrap);

            fn combine(self, op: Op, other: Self) -> Self {
                let (left, right): (f64, f64) = ($widen(self), $widen(other));
                $round(match op {
                    Op::Sum | Op::Avg | Op::PreMulSum => left + right,
                    Op::Prod => left * right,
                    Op::Max => left.max(right),
                    Op::Min => left.min(right),
                })
            }

            fn average(values: impl Iterator<Item = Self>, count: usize) -> Option<Self> {
                let share = $round(1.0 / count as f64);
                let shares = values.map(|value| value.combine(Op::Prod, share));
                shares.reduce(|total, value| total.combine(Op::Sum, value))
            }
        }
    };
    ($name:ident, $bits:ty, $format:ident) => {
        #[derive(Clone, Copy)]
        struct $name($bits);
        float!(
            $name,
            $bits,
            $name,
            |value: $name| value.0,
            |value: $name| $format.decode(value.0.into()),
            |value| $name($format.encode(value) as $bits)
        );
    };
}
float!(f32, u32, f32::from_bits, f32::to_bits, f64::from, |value| value as f32);
float!(f64, u64, f64::from_bits, f64::to_bits, f64::from, f64::from);
float!(Half, u16, HALF);
float!(Bfloat16, u16, BFLOAT16);
float!(Float8e4m3, u8, E4M3);
float!(Float8e5m2, u8, E5M2);
