//! Every limit on a moveset, with its reason. `docs/limits.md` lists them for authors.

/// Instructions that one entity may run in one tick. A busy fighter uses a few hundred; this ends
/// an endless loop in well under a millisecond.
pub const INSTRUCTIONS_PER_TICK: u32 = 100_000;

/// `play`, `pass` and `goto` by one entity in one tick. More means that two changes undo each other.
pub const CHANGES_PER_TICK: u8 = 16;

/// The longest subaction or animation, and the latest `from`: nearly three minutes.
pub const FRAMES: u32 = 10_000;

/// The top speed, in frames a tick. It bounds how many frames one tick can run.
pub const PLAYBACK_SPEED: u32 = 16;

/// Lists in one subaction. A set of lists is a `u32` mask.
pub const LISTS: usize = 32;

/// Hitboxes that one entity may have open at once. A set of them is a `u16` mask.
pub const HITBOXES: usize = 16;

/// Hitbox groups, numbered from 0. Each costs every entity two bytes.
pub const HITBOX_GROUPS: usize = 8;

/// Live entities that one player may have spawned. Each player has a share of their own, so that
/// nobody can starve an opponent of projectiles. Four full shares make a world of about 32 KB.
pub const SPAWNS_PER_PLAYER: usize = 12;

/// Entities that a level places, and live ones that those may have spawned.
pub const PLACEMENTS: usize = 2048;
pub const LEVEL_SPAWNS: usize = 128;

/// Brawls in a level, and likewise secrets. A set of them is a `u64` mask.
pub const BRAWLS_OR_SECRETS: usize = 64;

/// Pixels a tick, along each axis. It is above the fastest launch, and bounds the work of a move.
pub const TOP_SPEED: f32 = 256.0;

/// The width or height of a body, in pixels. It bounds how many tiles one body can touch.
pub const BODY_SIZE: f32 = 512.0;

/// Pixels a tick for a moving part of a stage. It bounds how far the terrain can push a body.
pub const ROUTE_SPEED: f32 = 32.0;

/// Words in one value, such as an array. It bounds the work of a single instruction.
pub const VALUE_WORDS: usize = 256;

/// Words of variables, flags and locals in one entity: 32 KB.
pub const MEMORY_WORDS: usize = 8192;

/// Flags in one entity, all of which each `play` resets.
pub const FLAGS: usize = 256;

/// Functions calling one another, variants or rigs built on one another, and entities on one
/// another's bones. The linker recurses this deep.
pub const CHAIN_DEPTH: usize = 64;

/// Entities, and likewise rigs, in one moveset. Each is linked apart, with all that it inherits.
pub const ENTITIES: usize = 256;

/// Variables, functions, actions and subactions in one entity, inherited ones included.
pub const MEMBERS: usize = 4096;

/// Instructions in a linked program, which has a copy of inherited code for each entity.
pub const PROGRAM_INSTRUCTIONS: usize = 2_000_000;

/// Bytes in a string or a name. Strings are labels, not documents.
pub const STRING_BYTES: usize = 1024;

/// Bones in one rig. A pose is a fixed array of them.
pub const BONES: usize = 64;

/// Drawn parts, and likewise hurtboxes, on one bone.
pub const PARTS_PER_BONE: usize = 64;

/// Looks of one bone. A sprite may have one for each of its animations.
pub const LOOKS: usize = 256;

/// Named colours in a rig, and likewise palettes. With white, they fill one row of a texture.
pub const COLORS: usize = 255;

/// Subanimations in one animation, nested ones included. A pose plays each.
pub const SUBANIMATIONS: usize = 16;

/// Keys of one subanimation's speed. A pose adds them up.
pub const SPEED_KEYS: usize = 64;

/// Bursts in one particle effect, and particles in one burst.
pub const BURSTS_PER_EFFECT: usize = 16;
pub const PARTICLES_PER_BURST: u32 = 256;

/// Corners of a polygon in a rig.
pub const POLYGON_POINTS: usize = 32;

/// The size of any number in a rig. Far beyond any stage.
pub const RIG_MAGNITUDE: f32 = 10_000.0;

/// Bytes in a package file.
pub const PACKAGE_BYTES: usize = 16 << 20;
