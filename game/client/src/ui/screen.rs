//! The interface between a screen and the stack that runs it.

use passframe_render::Canvas;

use crate::context::GameContext;
use crate::error::Result;
use crate::input::InputFrame;

/// One full page of the game, such as a menu or a match.
pub trait Screen {
    /// Runs one tick, while this is the top screen. An error is shown as a notice, and the screen
    /// stays.
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition>;

    fn draw(&self, canvas: &mut Canvas, context: &GameContext);

    /// Whether the player is typing, so that the system's input method (IME) should be on.
    fn has_text_field(&self) -> bool {
        false
    }

    /// Whether other machines depend on this one, so that it must be ticked even while it is hidden.
    fn is_online(&self) -> bool {
        false
    }

    /// Runs when the screen is popped or replaced, and when the window closes.
    fn close(&mut self, _context: &mut GameContext) {}
}

/// How a tick changes the stack of screens.
pub enum Transition {
    Stay,
    /// Opens a screen on top of this one.
    Push(Box<dyn Screen>),
    /// Closes this screen, and opens another in its place.
    Replace(Box<dyn Screen>),
    /// Closes this screen. Closing the last one quits the game.
    Pop,
}

impl Transition {
    pub(crate) fn push(screen: impl Screen + 'static) -> Transition {
        Transition::Push(Box::new(screen))
    }

    pub(crate) fn replace(screen: impl Screen + 'static) -> Transition {
        Transition::Replace(Box::new(screen))
    }
}
