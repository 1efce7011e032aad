//! The names that the game looks for in a moveset by itself.
//!
//! No script has to mention these, so the compiler never calls one unused. Nor does it leave one out of a
//! package.

/// The subaction whose animation a fighter stands in, in menus.
pub const IDLE: &str = "Idle";

/// The subaction whose animation shows that a fighter's player is ready, or has won.
pub const VICTORY: &str = "Victory";

/// The subactions that the game plays for a fighter.
pub const FIGHTER_SUBACTIONS: [&str; 2] = [IDLE, VICTORY];

/// The entity that fighters are built on: the library's, or a moveset's own of this name.
pub const FIGHTER: &str = "Fighter";

/// The variable that the HUD draws as a bar, for a fighter or a boss. It goes from 0 to 1.
pub const METER: &str = "meter";

/// The bone that is drawn as a portrait.
pub const PORTRAIT_BONE: &str = "head";

/// How the name of a palette starts if players can choose it.
pub const COSTUME_PREFIX: &str = "costume_";

/// The sounds that the game plays for what an entity does, with no script asking. A moveset's own
/// sound of one of these names is used, and so is kept in its package.
pub const EVENT_SOUNDS: &[&str] =
    &["hit", "hit_heavy", "shield_hit", "clank", "crumble", "knockout"];

/// As [`EVENT_SOUNDS`], for particles.
pub const EVENT_PARTICLES: &[&str] =
    &["hit", "hit_heavy", "shield_hit", "clank", "debris", "swirl", "dust", "knockout"];
