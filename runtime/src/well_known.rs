//! The names that the game itself looks up in a moveset.
//!
//! No script has to mention these names, so the compiler never reports them as unused, and never
//! leaves them out of a package (a compiled moveset).

/// The subaction whose animation the menus show for a fighter at rest.
pub const IDLE: &str = "Idle";

/// The subaction whose animation shows that a fighter's player is ready, or has won.
pub const VICTORY: &str = "Victory";

/// The subactions of a fighter that the game plays without a script asking.
pub const FIGHTER_SUBACTIONS: [&str; 2] = [IDLE, VICTORY];

/// The entity that fighters inherit from. A moveset may declare its own in place of the library's.
pub const FIGHTER: &str = "Fighter";

/// The variable that the HUD draws as a bar, for a fighter or a boss. Its range is 0 to 1.
pub const METER: &str = "meter";

/// The variable that is 0 or more while a direction can still change the move that has just begun.
pub const AIM_AGE: &str = "aim_age";

/// The variable that tells CPUs and training dummies when a tech is needed.
pub const IS_TUMBLING: &str = "is_tumbling";

/// The animation whose first frame shows a fighter on the character select and results screens.
pub const PORTRAIT: &str = "portrait";

/// The animation whose first frame shows a fighter in the HUD.
pub const ICON: &str = "icon";

/// The animations that the game shows without a subaction playing them.
pub const PICTURES: [&str; 2] = [PORTRAIT, ICON];

/// The bone that is drawn as the portrait and the icon of a rig that has neither animation.
pub const PORTRAIT_BONE: &str = "head";

/// The prefix of the names of the palettes that players can choose as costumes, and of the looks that
/// give those costumes art of their own.
pub const COSTUME_PREFIX: &str = "costume_";

/// The sound that is played, in place of the usual music, when one of the moveset's fighters wins.
pub const VICTORY_THEME: &str = "victory";

/// The variable with which an author lets those who meet a fighter online keep it.
pub const MAY_BE_KEPT: &str = "may_be_kept";

/// The sounds that the game plays for an entity's events without a script asking. A moveset's own
/// sound with one of these names replaces the standard one, and so is kept in the package.
pub const EVENT_SOUNDS: &[&str] =
    &["hit", "hit_heavy", "shield_hit", "clank", "crumble", "finish", "knockout"];

/// The particle effects that the game shows for an entity's events without a script asking. A
/// moveset can replace them, as it can the [`EVENT_SOUNDS`].
pub const EVENT_PARTICLES: &[&str] =
    &["hit", "hit_heavy", "shield_hit", "clank", "debris", "swirl", "dust", "finish", "knockout"];
