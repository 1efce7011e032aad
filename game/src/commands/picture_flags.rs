//! The flags that change how a match is drawn.

use clap::Args;
use passframe_render::RenderOptions;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Picture")]
pub(super) struct PictureFlags {
    /// Show hitboxes in red and hurtboxes in green
    #[arg(long)]
    hitboxes: bool,

    /// Draw the dark lines of an old screen
    #[arg(long)]
    scan_lines: bool,

    /// Keep the camera, the fighters and their damage from shaking
    #[arg(long)]
    no_shake: bool,

    /// Dim flashes, and slow down changes of grade
    #[arg(long)]
    no_flashes: bool,
}

impl From<PictureFlags> for RenderOptions {
    fn from(flags: PictureFlags) -> RenderOptions {
        let PictureFlags { hitboxes, scan_lines, no_shake, no_flashes } = flags;
        RenderOptions { hitboxes, no_hurtboxes: false, scan_lines, no_shake, no_flashes }
    }
}
