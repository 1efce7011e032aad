//! Every limit on a moveset, with its reason. `docs/limits.md` lists them for authors.

/// The most work that all of one player's entities may do in one tick, in instructions. A bundled
/// fighter needs a few thousand, and four players at this limit can roll back 12 ticks within a frame.
pub const WORK_PER_PLAYER: u32 = 50_000;

/// The most work that one entity of a level may do in one tick, in instructions. A level is never
/// rolled back, and this ends an endless loop in well under a millisecond.
pub const WORK_PER_LEVEL_ENTITY: u32 = 100_000;

/// The most times that one player's hitboxes are tested against other hitboxes and against spawned
/// entities in one tick. Hundreds of hitboxes on one spot would otherwise make far too many pairs.
pub const HIT_TESTS_PER_PLAYER: u16 = 256;

/// The most hitboxes of one player's entities that are tested on a tick. Any more miss.
pub const HITBOXES_PER_PLAYER: u16 = 72;

/// The most `play`, `pass` and `goto` statements that one entity may run in one tick. An entity
/// that needs more has two changes that keep undoing each other.
pub const CHANGES_PER_TICK: u8 = 16;

/// The length of the longest subaction or animation, and the latest frame of a `play … from`. This
/// is nearly three minutes.
pub const FRAMES: u32 = 10_000;

/// The fastest that a subaction can play, in frames a tick. This bounds the work of one tick.
pub const PLAYBACK_SPEED: u32 = 16;

/// The most lists (timed scripts) in one subaction, so that a set of lists fits in a `u32` mask.
pub const LISTS: usize = 32;

/// The most hitboxes that one entity may have open at once, so that a set fits in a `u16` mask.
pub const HITBOXES: usize = 16;

/// The number of hitbox groups, which count from 0. Each group costs every entity two bytes.
pub const HITBOX_GROUPS: usize = 8;

/// The most live entities that one player may have spawned, unless the fighter sets `max_spawns`.
/// Each player has slots of their own, so nobody can starve an opponent of projectiles. Every slot
/// is copied whenever the world is saved, so the default is low.
pub const DEFAULT_SPAWNS: usize = 12;

/// The highest `max_spawns`.
pub const SPAWNS: usize = 64;

/// The most words that one player's entities may change in their `modify` hooks on one tick.
pub const MODIFIED_WORDS: usize = 64;

/// The longest `input_delay`, in ticks. Each player's inputs are kept for this long.
pub const INPUT_DELAY: usize = 30;

/// The most steps in a command, which allows two full circles.
pub const COMMAND_STEPS: usize = 16;

/// The longest window or charge of a command, in ticks. A run of input counts its ticks in a byte.
pub const COMMAND_TICKS: u32 = 255;

/// The longest `freeze`, in ticks, so that no moveset keeps the other players waiting for long.
pub const FREEZE_TICKS: u8 = 120;

/// The most entities that a level's map may place.
pub const PLACEMENTS: usize = 2048;

/// The most live entities that a level's placed entities may have spawned between them.
pub const LEVEL_SPAWNS: usize = 128;

/// The most brawls (rooms that lock for a fight) in a level, and also the most secret areas, so
/// that a set fits in a `u64` mask.
pub const BRAWLS_OR_SECRETS: usize = 64;

/// The fastest that a body moves along each axis, in pixels a tick. This is above the fastest
/// launch, and bounds the work of moving a body.
pub const TOP_SPEED: f32 = 256.0;

/// The greatest width or height of a body, in pixels. This bounds how many tiles a body can touch.
pub const BODY_SIZE: f32 = 512.0;

/// The fastest that a part of a stage moves, in pixels a tick. This bounds how far the terrain can
/// push a body.
pub const ROUTE_SPEED: f32 = 32.0;

/// The most words in one value, such as an array. This bounds the work of a single instruction.
pub const VALUE_WORDS: usize = 256;

/// The most words of variables, flags and locals in one entity, which is 32 KB.
pub const MEMORY_WORDS: usize = 8192;

/// The most flags in one entity. This bounds the work of `play`, which resets them all.
pub const FLAGS: usize = 256;

/// The longest chain of nested calls, of variants or rigs built on one another, or of entities
/// attached to one another's bones. This bounds the depth of the linker's recursion.
pub const CHAIN_DEPTH: usize = 64;

/// The most entities in one moveset, and also the most rigs. Each is linked separately, with a copy
/// of all that it inherits.
pub const ENTITIES: usize = 256;

/// The most variables, functions, actions and subactions in one entity, inherited ones included.
pub const MEMBERS: usize = 4096;

/// The most instructions in a linked program, which has a copy of inherited code for each entity.
pub const PROGRAM_INSTRUCTIONS: usize = 2_000_000;

/// The most bytes in a string or a name. Strings are meant as short labels.
pub const STRING_BYTES: usize = 1024;

/// The most bones in one rig. A pose is an array of this size.
pub const BONES: usize = 64;

/// The most drawn parts on one bone, and also the most hurtboxes.
pub const PARTS_PER_BONE: usize = 64;

/// The most looks (alternative drawings) of one bone. A sprite may need a look for each of its
/// animations.
pub const LOOKS: usize = 1024;

/// The most named colours in a rig, and also the most palettes. Together with white, the colours
/// fill one row of a texture.
pub const COLORS: usize = 255;

/// The most colours in a rig that take in a range of shades. Loading a sprite tests each of its
/// colours against every range.
pub const SHADE_RANGES: usize = 32;

/// The most subanimations in one animation, nested ones included. Every pose samples each of them.
pub const SUBANIMATIONS: usize = 16;

/// The most keys in one subanimation's speed. Every pose sums them.
pub const SPEED_KEYS: usize = 64;

/// The most bursts in one particle effect.
pub const BURSTS_PER_EFFECT: usize = 16;

/// The most particles in one burst.
pub const PARTICLES_PER_BURST: u32 = 256;

/// The most corners of a polygon in a rig.
pub const POLYGON_POINTS: usize = 32;

/// The greatest absolute value of any number in a rig. This is far larger than any stage.
pub const RIG_MAGNITUDE: f32 = 10_000.0;

/// The most bytes in a package file.
pub const PACKAGE_BYTES: usize = 64 << 20;
