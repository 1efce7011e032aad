//! The limits on source code. The limits on what it compiles to are the runtime's, and are
//! re-exported here.

pub(crate) use passframe_runtime::limits::*;

/// The most bytes of source in one moveset: about a hundred thousand lines.
pub const SOURCE_BYTES: usize = 4 << 20;

/// The most brackets of any kind inside one another. Every pass recurses this deep.
pub(crate) const NESTING: usize = 64;

/// The most operators in one expression. Each can make the syntax tree one level deeper.
pub(crate) const OPERATORS: usize = 256;

/// The most diagnostics shown in one run. Where there are more, the first are the ones worth reading.
pub(crate) const DIAGNOSTICS: usize = 100;

/// The size of the stack that the compiler runs on. It is enough to evaluate a chain of
/// [`CHAIN_DEPTH`] constants that each nest as deep as they may. Only the part in use takes memory.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// The most fighters that one test places, so that its timeline can still be read.
pub(crate) const PLACED_FIGHTERS: usize = 7;

/// The most movesets that one can import, directly or not. This bounds the reading of a chain of them.
pub(crate) const IMPORTS: usize = 32;

/// The most ticks that one test plays, counting those before a `restart`: half an hour.
pub(crate) const TEST_TICKS: u32 = 108_000;

/// The most expressions and statements that one test evaluates. A test that reaches this is taken to
/// be in an endless loop.
pub(crate) const TEST_STEPS: u32 = 5_000_000;

/// The most nodes in one behaviour tree, whose states must fit in one array.
pub(crate) const TREE_NODES: usize = passframe_runtime::limits::VALUE_WORDS;

/// The most steps of work to fit one moveset's rigs to the moves that their entities inherit. It is
/// enough for dozens of fighters, and bounds the time that fitting takes and the keyframes that it
/// adds.
pub(crate) const FITTING_STEPS: usize = 10_000_000;
