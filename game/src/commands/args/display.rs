//! The flags for the game's window, and for how a match is drawn.

use std::cell::RefCell;
use std::rc::Rc;

use clap::Args;
use passframe_client::{App, GameContext, Screen, open_window};
use passframe_platform::{DISK, Folders};
use passframe_render::RenderOptions;

use crate::failure::Result;
use crate::host::Desktop;

#[derive(Args)]
pub(crate) struct WindowArgs {
    /// Play no sound or music
    #[arg(long)]
    mute: bool,

    /// Start in fullscreen
    #[arg(long)]
    fullscreen: bool,

    #[command(flatten)]
    graphics: GraphicsArgs,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Graphics")]
pub(crate) struct GraphicsArgs {
    /// Show hitboxes in red and hurtboxes in green
    #[arg(long)]
    hitboxes: bool,

    /// Draw scanlines, as on a CRT screen
    #[arg(long)]
    scan_lines: bool,

    /// Turn off screen shake, and the shaking of fighters and damage meters
    #[arg(long)]
    no_shake: bool,

    /// Dim flashes, and slow down changes of colour grade
    #[arg(long)]
    no_flashes: bool,
}

impl WindowArgs {
    /// Opens the game at the screen that `first_screen` makes, and returns when the window closes.
    pub(crate) fn open(
        &self,
        first_screen: impl FnOnce(&mut GameContext) -> Result<Box<dyn Screen>>,
    ) -> Result {
        let mut context =
            GameContext::new(DISK, Folders::find(), Box::new(Desktop), self.graphics.into());
        let screen = first_screen(&mut context)?;
        let app = Rc::new(RefCell::new(App::new(context, screen)));
        Ok(open_window(app, self.fullscreen, self.mute)?)
    }
}

impl From<GraphicsArgs> for RenderOptions {
    fn from(args: GraphicsArgs) -> RenderOptions {
        let GraphicsArgs { hitboxes, scan_lines, no_shake, no_flashes } = args;
        RenderOptions { hitboxes, no_hurtboxes: false, scan_lines, no_shake, no_flashes }
    }
}
