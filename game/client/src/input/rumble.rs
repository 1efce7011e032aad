//! How a gamepad shakes for what happens to its player's fighter.

use passframe_runtime::{Event, EventKind, Handle};

use super::device::Device;

/// The knockback at which a victim's rumble is strongest and longest.
const FULL_KNOCKBACK: f32 = 180.0;
/// An attacker feels this fraction of what their victim does.
const ATTACKER_SHARE: f32 = 0.5;

/// A request to shake one gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rumble {
    pub(crate) device: Device,
    /// From 0 to 1.
    pub(crate) strength: f32,
    pub(crate) milliseconds: u32,
}

impl Rumble {
    /// Returns the strongest rumble that one tick's events give the player of a fighter.
    pub(crate) fn of_events(device: Device, fighter: Handle, events: &[Event]) -> Option<Rumble> {
        let forces = events.iter().filter_map(|event| force_of(event, fighter));
        let force = forces.reduce(f32::max)?;
        // A motor that is driven much more weakly or briefly than this does not start to turn.
        let strength = 0.25 + 0.75 * force;
        let milliseconds = 70 + (380.0 * force) as u32;
        Some(Rumble { device, strength, milliseconds })
    }
}

/// Returns how hard a fighter feels an event, from 0 to 1, if they feel it at all.
fn force_of(event: &Event, fighter: Handle) -> Option<f32> {
    let is_own = event.entity == fighter;
    match event.kind {
        EventKind::Hit { attacker, knockback, .. } if is_own || attacker == fighter => {
            let force = (knockback / FULL_KNOCKBACK).min(1.0);
            Some(if is_own { force } else { force * ATTACKER_SHARE })
        }
        EventKind::Shielded { attacker, .. } if is_own || attacker == fighter => Some(0.0),
        EventKind::Knockout { .. } if is_own => Some(1.0),
        EventKind::FinishingBlow { .. } => Some(1.0),
        _ => None,
    }
}
