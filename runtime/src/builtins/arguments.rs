//! The arguments of a call to a builtin, and the reader that its handler takes them from.

use super::Builtin;
use crate::bytecode::Word;
use crate::hitbox::set_bits;
use crate::value::MemoryValue;

/// The most words of arguments in one call. This is enough for `hitbox`, with a few to spare.
pub(crate) const MAX_ARGUMENT_WORDS: usize = 36;

/// One call's arguments, in the order of the builtin's parameters, with defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoundArguments {
    /// Each word is either a constant, or the address of a word that is computed at run time.
    pub(crate) words: [Word; MAX_ARGUMENT_WORDS],
    /// A bit for each of `words` that is an address.
    pub(crate) computed_mask: u64,
}

impl Default for BoundArguments {
    fn default() -> BoundArguments {
        BoundArguments { words: [0; MAX_ARGUMENT_WORDS], computed_mask: 0 }
    }
}

impl BoundArguments {
    /// Whether a call of `builtin` may pass anything but `none` for the parameter of this name.
    pub(crate) fn is_given(&self, builtin: &Builtin, name: &str) -> bool {
        let mut index = 0;
        for parameter in builtin.parameters {
            if parameter.name == name {
                return self.words[index] != 0 || (self.computed_mask >> index) & 1 != 0;
            }
            index += parameter.words();
        }
        false
    }

    /// Returns the value of one word of the arguments.
    #[inline(always)]
    pub(crate) fn word(&self, index: usize, memory: &[Word]) -> Word {
        let word = self.words[index];
        let is_address = (self.computed_mask >> index) & 1 != 0;
        if is_address { memory[word as usize] } else { word }
    }

    /// Lists the address of each word that is computed at run time, in order.
    #[inline(always)]
    pub(crate) fn computed_addresses(&self) -> impl Iterator<Item = usize> {
        set_bits(self.computed_mask).map(|index| self.words[index] as usize)
    }

    /// Returns these arguments as constants, with `values` in place of the computed words.
    pub(crate) fn with_computed_values(&self, values: &[Word]) -> BoundArguments {
        let mut words = self.words;
        for (index, &value) in set_bits(self.computed_mask).zip(values) {
            words[index] = value;
        }
        BoundArguments { words, computed_mask: 0 }
    }

    #[inline(always)]
    pub(crate) fn reader<'a>(&'a self, memory: &'a [Word]) -> ArgumentReader<'a> {
        ArgumentReader { arguments: self, memory, word_index: 0 }
    }
}

/// Reads a call's arguments in order. It fetches each word only when the handler asks for it, so
/// nothing is copied twice.
pub(crate) struct ArgumentReader<'a> {
    arguments: &'a BoundArguments,
    memory: &'a [Word],
    word_index: usize,
}

impl ArgumentReader<'_> {
    /// Reads the next argument, which must have type `T`.
    #[inline(always)]
    pub(crate) fn next<T: MemoryValue>(&mut self) -> T {
        // The widest value is two words.
        let mut words = [0; 2];
        for word in &mut words[..T::WORDS] {
            *word = self.arguments.word(self.word_index, self.memory);
            self.word_index += 1;
        }
        T::load(&words)
    }

    /// Reads one argument, for a handler that needs no more.
    #[inline(always)]
    pub(crate) fn first<T: MemoryValue>(mut self) -> T {
        self.next()
    }

    /// Reads the next `N` arguments, which must all have type `T`.
    #[inline(always)]
    pub(crate) fn next_array<T: MemoryValue, const N: usize>(&mut self) -> [T; N] {
        std::array::from_fn(|_| self.next())
    }

    /// Reads `N` arguments of type `T`, for a handler that needs no more.
    #[inline(always)]
    pub(crate) fn array<T: MemoryValue, const N: usize>(mut self) -> [T; N] {
        self.next_array()
    }
}
