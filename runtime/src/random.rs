//! The deterministic random number generator. Each entity has a stream of its own.

/// A SplitMix64 generator. It is implemented here because replays depend on its exact sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Random {
    state: u64,
}

impl Random {
    /// Starts stream number `stream` of the match that has this seed.
    pub(crate) fn new(seed: u64, stream: u32) -> Random {
        let hash = |state| Random { state }.next_u64();
        Random { state: hash(hash(seed) ^ u64::from(stream)) }
    }

    /// Folds the state into a word, which differs between streams and changes with each draw.
    pub(crate) fn fingerprint(self) -> u32 {
        ((self.state >> 32) ^ self.state) as u32
    }

    fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Draws a number in `0.0..1.0`, from as many bits as an `f32` holds exactly.
    pub(crate) fn fraction(&mut self) -> f32 {
        const BITS: u32 = f32::MANTISSA_DIGITS;
        (self.next_u64() >> (u64::BITS - BITS)) as f32 / (1 << BITS) as f32
    }

    /// Draws a number in `0..end`. An `end` of 0 gives 0.
    pub(crate) fn below(&mut self, end: u32) -> u32 {
        // The top 32 bits are a fixed-point fraction of `end`.
        (((self.next_u64() >> 32) * u64::from(end)) >> 32) as u32
    }
}
