//! Hints for names that authors bring from Lua, C#, MUGEN, Rivals of Aether and PSA (Project Smash
//! Attacks, an editor of fighters' moves).

use super::wording::normalize_name;

/// Groups of foreign names, in lower case and without underscores, each with its hint.
const HINTS: &[(&[&str], &str)] = &[
    (
        &["synchronous", "synchronoustimer", "synctimer", "syncwait", "sleep", "delay"],
        "a synchronous timer is `wait 4`: four frames on from here",
    ),
    (
        &["asynchronous", "asynchronoustimer", "asynctimer", "asyncwait"],
        "an asynchronous timer is `at`, and frames count from 1: PSA's timer of 4 is `at 5`",
    ),
    (
        &["offensivecollision", "createhitbox", "hitdef"],
        "open one with `hitbox(id: 0, bone: hand_l, damage: 5)`",
    ),
    (
        &["terminatecollisions", "removeallhitboxes", "destroyhitboxes"],
        "close them with `clear_hitboxes()`",
    ),
    (&["changeaction", "changestate", "setstate"], "enter an action with `goto Name`"),
    (
        &["changesubaction", "changeanim"],
        "start a subaction with `play Name`, or keep the frame with `pass Name`",
    ),
    (&["allowinterrupt", "iasa"], "write `interruptible = true`"),
    (&["setloop", "executeloop"], "write `repeat 3 { … }`"),
    (&["soundeffect", "playsound", "playsnd", "soundplay"], "write `sound(\"swing\")`"),
    (&["graphiceffect", "spawnhitfx", "explod"], "write `particle(\"dust\")`"),
    (&["generatearticle", "instancecreate", "instantiate"], "write `spawn(Name)`"),
    (&["print", "printdebug", "println"], "write `log(value)`"),
    (&["nil", "null", "noone", "undefined"], "\"nothing\" is written `none`"),
    (&["this"], "name a member by itself, as in `velocity.x`; a handle to the entity is `self`"),
    (&["hsp"], "the speed forward is `velocity.x`"),
    (&["vsp"], "the speed upward is `velocity.y`"),
    (&["end"], "a block ends with `}`, and a list ends by itself; remove this"),
    (&["not"], "\"not\" is written `!`"),
];

/// Returns a hint for an unknown name, if it is well known in another language or engine.
pub(crate) fn foreign_name_hint(name: &str) -> Option<String> {
    let normalized = normalize_name(name);
    let &(_, hint) = HINTS.iter().find(|(names, _)| names.contains(&normalized.as_str()))?;
    Some(hint.into())
}
