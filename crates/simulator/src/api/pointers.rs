//! The pointers that C passes. Only a C caller can make one, and it promises that each is either
//! null or valid for what the vendor's call does with it. That makes the methods here safe.

use std::ffi::{CStr, c_char};

use crate::runtime::{Error, Result};

/// Where the caller wants a result.
#[repr(transparent)]
pub(super) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(super) fn set(&self, value: T) -> Result {
        super::require(!self.0.is_null())?;
        // SAFETY: see the top of this file.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// For a result that the caller may decline with a null pointer.
    pub(super) fn set_if_wanted(&self, value: T) -> Result {
        self.set(value).or(Ok(()))
    }
}

impl Out<usize> {
    /// Sets an address or a handle, which is left null if it cannot be made.
    pub(super) fn set_new(&self, make: impl FnOnce() -> Result<usize>) -> Result {
        self.set(0)?;
        self.set(make()?)
    }
}

impl Out<c_char> {
    /// Writes as much of `text` as fits in `capacity` bytes with a NUL.
    pub(super) fn set_text(&self, text: &str, capacity: i32) -> Result {
        super::require(!self.0.is_null() && capacity > 0)?;
        // SAFETY: the caller has that many bytes.
        let buffer = unsafe { std::slice::from_raw_parts_mut(self.0.cast(), capacity as usize) };
        let len = text.len().min(buffer.len() - 1);
        buffer[..len].copy_from_slice(&text.as_bytes()[..len]);
        buffer[len] = 0;
        Ok(())
    }
}

/// A result whose type depends on another argument.
#[repr(transparent)]
pub(super) struct AnyOut(*mut u8);

impl AnyOut {
    /// # Safety
    /// `T` must be the type that the vendor's call writes.
    pub(super) unsafe fn of_type<T>(&self) -> Out<T> {
        Out(self.0.cast())
    }
}

/// A struct, an array or a string that the call reads.
#[repr(transparent)]
pub(super) struct In<T>(*const T);

impl<T> In<T> {
    pub(super) fn get(&self) -> Result<&T> {
        // SAFETY: see the top of this file.
        unsafe { self.0.as_ref() }.ok_or(Error::InvalidValue)
    }

    /// # Safety
    /// `len` must be the length that the caller gave for this array.
    pub(super) unsafe fn slice(&self, len: usize) -> Result<&[T]> {
        super::require(!self.0.is_null())?;
        // SAFETY: the caller guarantees it.
        Ok(unsafe { std::slice::from_raw_parts(self.0, len) })
    }
}

impl In<c_char> {
    pub(super) fn text(&self) -> Result<&CStr> {
        super::require(!self.0.is_null())?;
        // SAFETY: the caller's string ends in a NUL.
        Ok(unsafe { CStr::from_ptr(self.0) })
    }
}
