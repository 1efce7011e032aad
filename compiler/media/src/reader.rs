//! A cursor that reads numbers and runs of bytes from the front of a slice.

use crate::MediaResult;

/// A cursor over bytes. It reads little-endian numbers unless it is made with
/// [`Reader::big_endian`].
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
    /// The error for reading past the end.
    overrun_error: &'static str,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], overrun_error: &'static str) -> Reader<'a> {
        Reader { rest: bytes, is_big_endian: false, overrun_error }
    }

    pub(crate) fn big_endian(self, is_big_endian: bool) -> Reader<'a> {
        Reader { is_big_endian, ..self }
    }

    /// Returns the bytes that have not been read.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub(crate) fn take(&mut self, count: usize) -> MediaResult<&'a [u8]> {
        let taken = self.rest.split_off(..count);
        taken.ok_or_else(|| self.overrun_error.into())
    }

    pub(crate) fn skip(&mut self, count: usize) -> MediaResult<()> {
        self.take(count).map(drop)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> MediaResult<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    /// Reads the bytes of a number, and returns them with the least significant first.
    fn little_endian_bytes<const N: usize>(&mut self) -> MediaResult<[u8; N]> {
        let mut bytes = self.array()?;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub(crate) fn u8(&mut self) -> MediaResult<u8> {
        self.little_endian_bytes().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> MediaResult<u16> {
        self.little_endian_bytes().map(u16::from_le_bytes)
    }

    pub(crate) fn i16(&mut self) -> MediaResult<i16> {
        self.little_endian_bytes().map(i16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> MediaResult<u32> {
        self.little_endian_bytes().map(u32::from_le_bytes)
    }

    pub(crate) fn i32(&mut self) -> MediaResult<i32> {
        self.little_endian_bytes().map(i32::from_le_bytes)
    }

    pub(crate) fn u64(&mut self) -> MediaResult<u64> {
        self.little_endian_bytes().map(u64::from_le_bytes)
    }
}
