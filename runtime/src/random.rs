//! Each entity's own stream of random numbers.

/// SplitMix64. It is written out because replays depend on its exact sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Random(u64);

impl Random {
    /// Stream number `stream` of a match.
    pub(crate) fn new(seed: u64, stream: u32) -> Random {
        Random(Random(Random(seed).next() ^ u64::from(stream)).next())
    }

    /// A word that differs between streams, and changes with each number drawn.
    pub(crate) fn fingerprint(self) -> u32 {
        (self.0 >> 32 ^ self.0) as u32
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to 1, without 1.
    pub(crate) fn fraction(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    /// From 0 up to `end`, without `end`.
    pub(crate) fn below(&mut self, end: u32) -> u32 {
        (((self.next() >> 32) * u64::from(end)) >> 32) as u32
    }
}
