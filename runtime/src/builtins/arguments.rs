//! How a builtin reads what it is given.

use crate::bytecode::Word;
use crate::value::MemoryValue;

/// One call's arguments, in the order of its parameters, with defaults filled in.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoundArguments {
    /// Each is a constant, or the address of a computed word. There is room for the builtin with
    /// the most, and some to grow.
    pub(crate) words: [Word; 20],
    /// A bit for each word that is an address.
    pub(crate) computed: u32,
}

impl BoundArguments {
    #[inline(always)]
    pub(crate) fn reader<'a>(&'a self, memory: &'a [Word]) -> Arguments<'a> {
        Arguments { given: self, memory, place: 0 }
    }
}

/// Fetches each word only when the builtin asks for it, so nothing is copied twice.
pub(crate) struct Arguments<'a> {
    given: &'a BoundArguments,
    memory: &'a [Word],
    place: usize,
}

impl Arguments<'_> {
    #[inline(always)]
    pub(crate) fn next<T: MemoryValue>(&mut self) -> T {
        let mut words = [0; 2];
        for word in &mut words[..T::WORDS] {
            *word = self.given.words[self.place];
            if self.given.computed >> self.place & 1 != 0 {
                *word = self.memory[*word as usize];
            }
            self.place += 1;
        }
        T::load(&words)
    }

    #[inline(always)]
    pub(crate) fn first<T: MemoryValue>(mut self) -> T {
        self.next()
    }

    /// The first `N`, all of one type.
    #[inline(always)]
    pub(crate) fn all<T: MemoryValue, const N: usize>(mut self) -> [T; N] {
        std::array::from_fn(|_| self.next())
    }
}
