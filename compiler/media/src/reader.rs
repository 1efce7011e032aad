//! Numbers and runs of bytes, taken from the front of a slice.

use crate::MediaResult;

/// Little-endian unless it is made with [`Reader::big_endian`].
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
    /// The error for reading past the end.
    overrun: &'static str,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], overrun: &'static str) -> Reader<'a> {
        Reader { rest: bytes, is_big_endian: false, overrun }
    }

    pub(crate) fn big_endian(self, is_big_endian: bool) -> Reader<'a> {
        Reader { is_big_endian, ..self }
    }

    /// The bytes that have not been read.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub(crate) fn take(&mut self, count: usize) -> MediaResult<&'a [u8]> {
        let taken = self.rest.split_off(..count);
        taken.ok_or_else(|| self.overrun.into())
    }

    pub(crate) fn skip(&mut self, count: usize) -> MediaResult<()> {
        self.take(count).map(drop)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> MediaResult<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    /// The bytes of a number, least significant first.
    fn number<const N: usize>(&mut self) -> MediaResult<[u8; N]> {
        let mut bytes = self.array()?;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub(crate) fn u8(&mut self) -> MediaResult<u8> {
        self.number().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> MediaResult<u16> {
        self.number().map(u16::from_le_bytes)
    }

    pub(crate) fn i16(&mut self) -> MediaResult<i16> {
        self.number().map(i16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> MediaResult<u32> {
        self.number().map(u32::from_le_bytes)
    }

    pub(crate) fn i32(&mut self) -> MediaResult<i32> {
        self.number().map(i32::from_le_bytes)
    }

    pub(crate) fn u64(&mut self) -> MediaResult<u64> {
        self.number().map(u64::from_le_bytes)
    }
}
