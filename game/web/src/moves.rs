//! The moves that the playground can show for a fighter, and playing one of them.

use std::sync::Arc;

use glam::Vec2;
use passframe_frames::{Detail, FoundMoves, Move};
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox};
use passframe_runtime::{Entrance, Event, Kind, Package, Program, WorldView};
use passframe_session::load::{FIRST_PACKAGE, LoadedMoveset, find_entity, link};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsError;

/// The most frames that are shown of one move. Each takes a picture's worth of memory.
const MAX_FRAMES: u32 = 180;
/// How long a projectile is followed after the move that has fired it.
const PROJECTILE_TAIL_FRAMES: u32 = 45;

/// Identifies a move of a fighter.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MoveId {
    name: String,
    /// Whether any input leads to the move. If not, `name` is a subaction, and it is played alone.
    has_input: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MoveEntry {
    id: MoveId,
    /// The action and the subactions that the move runs, by which it is found from the cursor.
    members: Vec<String>,
    /// Whether the moveset declares or changes one of those subactions.
    is_own: bool,
}

/// One entity of a package, linked with the library.
pub(crate) struct Subject {
    pub(crate) program: Arc<Program>,
    pub(crate) kind: Kind,
}

fn fault_error(fault: impl ToString) -> JsError {
    JsError::new(&fault.to_string())
}

impl Subject {
    pub(crate) fn new(package: Arc<Package>, entity: &str) -> Result<Subject, JsError> {
        let program = Arc::new(link(&[&LoadedMoveset::from_package(entity, package)])?);
        let kind = find_entity(&program, FIRST_PACKAGE, entity)?;
        Ok(Subject { program, kind })
    }

    /// Lists the moves that inputs lead to, and then the fighter's own subactions that none of those plays.
    pub(crate) fn list_moves(&self) -> Vec<MoveEntry> {
        let is_own = |subaction: &str| !self.program.is_library_subaction(self.kind, subaction);
        let mut entries = Vec::new();
        // A move with a fault is left out here, and its subaction shows that fault.
        let found = FoundMoves::find_all(&self.program, self.kind);
        for index in 0..found.len() {
            let Ok(Move { name, action, subactions, form, .. }) =
                found.measure(index, Detail::Timing)
            else {
                continue;
            };
            let is_own = form.is_some() || subactions.iter().any(|subaction| is_own(subaction));
            let mut members = subactions;
            members.extend(action);
            entries.push(MoveEntry { id: MoveId { name, has_input: true }, members, is_own });
        }
        for name in self.program.subaction_names(self.kind).filter(|name| is_own(name)) {
            let is_played = |entry: &MoveEntry| entry.members.iter().any(|member| member == name);
            if !entries.iter().any(is_played) {
                let id = MoveId { name: name.into(), has_input: false };
                entries.push(MoveEntry { id, members: vec![name.into()], is_own: true });
            }
        }
        entries
    }

    /// Measures a move. A subaction that is played alone has no frame data.
    pub(crate) fn measure(&self, id: &MoveId) -> Result<Option<Move>, JsError> {
        if !id.has_input {
            return Ok(None);
        }
        let found = FoundMoves::find_all(&self.program, self.kind);
        let measured = found.index_of(&id.name).map(|index| found.measure(index, Detail::Full));
        measured.transpose().map_err(fault_error)
    }

    /// Plays a move, and calls `on_frame` after each frame. Returns the message of a fault that ends it.
    pub(crate) fn play(
        &self,
        id: &MoveId,
        on_frame: impl FnMut(WorldView, &[Event]),
    ) -> Result<Option<String>, JsError> {
        if !id.has_input {
            return self.play_subaction(&id.name, on_frame);
        }
        let found = FoundMoves::find_up_to(&self.program, self.kind, &id.name);
        let Some(index) = found.index_of(&id.name) else {
            return self.play_subaction(&id.name, on_frame);
        };
        let measured = found.measure(index, Detail::Timing).map_err(fault_error)?;
        let total = measured.total.unwrap_or(MAX_FRAMES);
        let last_active = measured.active.iter().map(|active| active.frames.last).max();
        let frames = last_active.unwrap_or(0).clamp(total, total + PROJECTILE_TAIL_FRAMES);
        found.replay(index, frames.min(MAX_FRAMES), on_frame);
        Ok(None)
    }

    fn play_subaction(
        &self,
        name: &str,
        mut on_frame: impl FnMut(WorldView, &[Event]),
    ) -> Result<Option<String>, JsError> {
        const PORT: usize = 0;
        let mut sandbox =
            Sandbox::new(self.program.clone(), &[(self.kind, Vec2::ZERO)], BLAST_ZONE)?;
        let first_frame = 1;
        sandbox.enter(PORT, Entrance::Subaction(name, first_frame))?;
        let mut previous_frame = 0;
        for tick in 0..MAX_FRAMES {
            sandbox.step(&[]);
            let fighter = sandbox.fighter(PORT);
            // The subaction plays with no action running, so any action is one that it has gone to.
            let has_ended = fighter.done() || fighter.action().is_some();
            if tick > 0 && (has_ended || fighter.frame() < previous_frame) {
                break;
            }
            previous_frame = fighter.frame();
            let (simulation, world) = sandbox.simulation_and_world();
            on_frame(WorldView { simulation, world }, &sandbox.state.events);
            if sandbox.fault().is_some() {
                break;
            }
        }
        Ok(sandbox.fault().map(ToString::to_string))
    }
}
