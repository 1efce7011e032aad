//! The limits on source. Those on what it compiles to are the runtime's.

pub(crate) use passframe_runtime::limits::*;

/// Bytes of source in one moveset: about a hundred thousand lines.
pub const SOURCE_BYTES: usize = 4 << 20;

/// Brackets of any kind inside one another. Every pass recurses this deep.
pub(crate) const NESTING: usize = 64;

/// Operators in one statement. Each can make its tree one deeper.
pub(crate) const OPERATORS: usize = 256;

/// Diagnostics shown in one run. Beyond it, the first are the ones worth reading.
pub(crate) const DIAGNOSTICS: usize = 100;

/// The compiler runs on a stack of its own, which holds [`CHAIN`] constants that each nest as deep
/// as they may. Only what is used of it takes memory.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// Fighters that one test places, so that its timeline can still be read.
pub(crate) const PLACED_FIGHTERS: usize = 7;

/// Ticks that one test plays, counting those before a `restart`: half an hour.
pub(crate) const TEST_TICKS: u32 = 108_000;

/// Values and statements that one test works through. A test that gets there never ends.
pub(crate) const TEST_STEPS: u32 = 5_000_000;

/// Nodes in one behaviour tree. Their states are one array.
pub(crate) const TREE_NODES: usize = passframe_runtime::limits::VALUE_WORDS;

/// Steps of work to fit one moveset's rigs to the moves that their wearers inherit. It is enough for
/// dozens of fighters, and bounds the time that fitting takes and the keys that it adds.
pub(crate) const FITTING_STEPS: usize = 10_000_000;
