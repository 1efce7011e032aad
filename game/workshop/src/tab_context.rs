//! What a tab works with on one frame: the build, the selection, a command, and a way to ask for an
//! edit.

use passframe_compiler::editing::SourceEdit;

use crate::build::Build;
use crate::command::Command;
use crate::draft::{Draft, EditResult};

/// The selection that all tabs share. It holds names, so that it survives a rebuild. A name is empty
/// if nothing is selected.
#[derive(Default)]
pub(crate) struct Selection {
    pub(crate) rig: String,
    pub(crate) animation: String,
    /// The name of a bone, or of a subanimation.
    pub(crate) bone: String,
}

/// An edit that the workshop tries once the tab has been drawn.
pub(crate) struct EditRequest {
    /// The name of the edit in the undo history.
    pub(crate) label: String,
    pub(crate) apply: Box<dyn FnOnce(&mut Draft) -> EditResult>,
}

/// A frame of one entity's move.
#[derive(Clone)]
pub(crate) struct MoveChoice {
    pub(crate) entity: String,
    pub(crate) subaction: String,
    pub(crate) frame: u32,
}

pub(crate) struct TabContext<'a> {
    pub(crate) build: &'a Build,
    pub(crate) selection: &'a mut Selection,
    /// The command that a keyboard shortcut gave on this frame.
    pub(crate) command: Option<Command>,
    /// The move that the Moves tab is to show, if the requested edit succeeds.
    pub(crate) move_to_open: Option<MoveChoice>,
    request: Option<EditRequest>,
}

impl<'a> TabContext<'a> {
    pub(crate) fn new(
        build: &'a Build,
        selection: &'a mut Selection,
        command: Option<Command>,
    ) -> TabContext<'a> {
        TabContext { build, selection, command, move_to_open: None, request: None }
    }

    /// Asks for an edit. Only the first request on a frame counts: each is worked out from that
    /// frame's source, so a second would be out of date.
    pub(crate) fn request_edit(
        &mut self,
        label: impl Into<String>,
        apply: impl FnOnce(&mut Draft) -> EditResult + 'static,
    ) {
        if self.request.is_none() {
            self.request = Some(EditRequest { label: label.into(), apply: Box::new(apply) });
        }
    }

    /// Asks for an edit that applies some changes, unless there are none.
    pub(crate) fn request_changes(&mut self, label: impl Into<String>, changes: Vec<SourceEdit>) {
        if !changes.is_empty() {
            self.request_edit(label, |draft| draft.apply(changes));
        }
    }

    /// Shows the author why an edit cannot be made. This counts as the frame's request, so it blocks
    /// any later one.
    pub(crate) fn reject(&mut self, reason: &'static str) {
        self.request_edit("", move |_| Err(reason.into()));
    }

    pub(crate) fn into_request(self) -> Option<EditRequest> {
        self.request
    }
}
