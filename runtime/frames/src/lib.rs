//! Frame data, measured by pressing a fighter's buttons in the real simulation.
//!
//! No figure comes from reading a move's source, so the results are right for any moveset. `explore`
//! finds the moves, starting from the standard `slots` and trying the `inputs` that scripts ask about.
//! The `harness` gets the fighter ready and presses the buttons. `whiff` records a move as it misses,
//! with a log of its `hitboxes` that leaves out `bystanders`. That much is a `summary`.
//!
//! The full `data` also needs a dummy. `hit_search` uses `scan` to find where each of a move's hits
//! lands, and `contact` runs a `trial` at each such place. `landing` measures an aerial's landing lag.
//!
//! Items marked `#[doc(hidden)]` are how Passframe's own crates talk to each other, and may change
//! in any release.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod bystanders;
mod contact;
mod data;
mod explore;
mod harness;
mod hit_search;
mod hitboxes;
mod inputs;
mod landing;
mod measurement;
mod scan;
mod slots;
mod summary;
mod trial;
mod whiff;

use std::sync::Arc;

use passframe_runtime::{Fault, Kind, Program};

pub use data::{Active, ActiveKind, Area, Charged, FrameData, Frames, HitboxData, Move};
pub use inputs::InputRun;
#[doc(hidden)]
pub use inputs::{Reaction, has_action_button, input_text, is_free_to_act, try_variations};
#[doc(hidden)]
pub use measurement::{Detail, FoundMoves};
pub use slots::Stance;
#[doc(hidden)]
pub use slots::slot_names;
#[doc(hidden)]
pub use summary::{
    ActiveArea, Coverage, FormSummaries, MoveSummary, Preparation, Trigger, form_summaries,
};

/// Finds and measures every move of a fighter and of its other forms. Fails if a move has a fault.
pub fn measure(program: &Arc<Program>, fighter: Kind) -> Result<FrameData, Box<Fault>> {
    FoundMoves::find_all(program, fighter).frame_data()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
