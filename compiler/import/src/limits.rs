//! The limits on a character, each with its reason. `docs/limits.md` lists those that an author can meet.

/// The size of all the files that are read. It is what a moveset's folder can hold.
pub const TOTAL_BYTES: usize = 256 << 20;

/// The size of all scripts. It bounds the time and the memory of parsing.
pub(crate) const SCRIPT_BYTES: usize = 8 << 20;

/// The files in `scripts/attacks`, and the attacks that they declare. It bounds the size of the result.
pub(crate) const ATTACKS: usize = 200;

/// The highest number of a window, a hitbox or a costume. It keeps costumes within a rig's limit.
pub(crate) const HIGHEST_NUMBER: u32 = 200;

/// How deeply statements and expressions nest. The parser recurses, so this protects the stack.
pub(crate) const NESTING: usize = 64;

/// How deeply constant folding recurses, through nesting, macros and calls together.
pub(crate) const FOLDING_DEPTH: usize = 128;

/// The statements and expressions that are worked out for one script. It ends endless code.
pub(crate) const FOLDING_STEPS: u32 = 200_000;

/// The turns of one loop. A loop that makes hitboxes has a few dozen.
pub(crate) const LOOP_TURNS: u32 = 1000;

/// The longest array that is followed. A helper's list of arguments is the longest that matters.
pub(crate) const ARRAY_LENGTH: usize = 256;

/// The longest text that is followed. Only the names of files matter, and those are shorter.
pub(crate) const TEXT_BYTES: usize = 255;

/// The longest window, in frames. Authors give a window 999 when a script is to end it.
pub(crate) const WINDOW_FRAMES: u32 = 300;

/// The frames of one converted move, which is within the compiler's limit for a subaction.
pub(crate) const MOVE_FRAMES: u32 = 9000;

/// The largest distance, speed or other number that is carried over. It keeps each within what a rig
/// or a hitbox can have.
pub(crate) const MAGNITUDE: f64 = 999.0;

/// The characters in a name that is made from an author's text.
pub(crate) const NAME_LENGTH: usize = 48;
