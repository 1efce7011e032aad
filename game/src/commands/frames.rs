//! `passframe frames`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgGroup, Args};
use passframe_frames::FrameData;
use passframe_platform::console::eprint_line;
use passframe_render::{Art, capture};
use passframe_runtime::{Kind, Program};
use passframe_session::load::link;

use super::{Target, choose_fighter};
use crate::failure::{Failure, Result};
use crate::frames::Film;
use crate::lookup::loader;
use crate::output::{Output, OutputKind, Outputs};
use crate::{frames, offscreen};

pub(super) const AFTER_HELP: &str = "\
Frames count from 1, on the tick of the press. In the table, `Act` is the first
frame on which the player can act again, `Shield` is the advantage on a shield,
and `KO` is the percent at which a middleweight in mid-stage is knocked out.

Examples:
  passframe frames my_fighter/
  passframe frames my_fighter/ --html frame_data/
  passframe frames my_fighter/ --diff last_week.pfpack";

#[derive(Args)]
#[command(group = ArgGroup::new("form"))]
pub(super) struct Frames {
    #[command(flatten)]
    target: Target,

    /// Which fighter, if the moveset has several
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// Print one JSON object
    #[arg(long, group = "form")]
    json: bool,

    /// Print a row for each move, for a spreadsheet
    #[arg(long, group = "form")]
    csv: bool,

    /// Write a page to share into this folder, with an animation of each move
    #[arg(long, value_name = "DIR", group = "form")]
    html: Option<PathBuf>,

    /// Print balance notes: what has changed since this other version
    #[arg(long, value_name = "OTHER", group = "form")]
    diff: Option<PathBuf>,
}

pub(super) fn measure(program: &Arc<Program>, fighter: Kind) -> Result<FrameData> {
    passframe_frames::measure(program, fighter).map_err(|fault| Failure::Content(fault.to_string()))
}

impl Frames {
    fn fighter(&self, path: &Path) -> Result<(Arc<Program>, Kind)> {
        let loaded = loader().allowing_unused().moveset(path)?;
        let program = Arc::new(link(&[&loaded])?);
        let fighter = choose_fighter(&program, 0, &loaded, self.entity.as_ref())?;
        Ok((program, fighter))
    }

    pub(super) fn run(self) -> Result {
        let (program, fighter) = self.fighter(&self.target.path)?;
        if let Some(folder) = &self.html {
            return publish(folder, Outputs::new([&*self.target.path]), program, fighter);
        }
        let data = measure(&program, fighter)?;
        let text = match &self.diff {
            Some(other) => {
                let (old_program, old_fighter) = self.fighter(other)?;
                frames::balance_notes(&measure(&old_program, old_fighter)?, &data)
            }
            _ if self.json => {
                format!("{}\n", serde_json::to_string(&data).map_err(std::io::Error::from)?)
            }
            _ if self.csv => return Ok(frames::write_csv(&data, std::io::stdout().lock())?),
            _ => frames::table(&data),
        };
        Ok(std::io::stdout().write_all(text.as_bytes())?)
    }
}

/// The page is written first without pictures, so that a machine with no OpenGL still gets one.
fn publish(folder: &Path, mut outputs: Outputs, program: Arc<Program>, fighter: Kind) -> Result {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::Call(format!("cannot make `{}`: {}", folder.display(), error.kind()))
    })?;
    let index = outputs.claim(&folder.join("index.html"), OutputKind::FrameDataPage)?;
    let data = measure(&program, fighter)?;
    let pictures = claim_pictures(&mut outputs, &index, data.moves.len())?;
    index.save(frames::page(&data, None).as_bytes())?;

    let shown = index.path().display().to_string();
    let art = Art::load(&program)?;
    let film = Film::plan(program, fighter, art, &data);
    let drawn = offscreen::run(move |gpu| {
        for (picture, each) in pictures.iter().zip(&data.moves) {
            picture.save(&capture::encode_png(&film.shoot(gpu, each)))?;
        }
        index.save(frames::page(&data, Some(film.cell())).as_bytes())?;
        eprint_line(format_args!("wrote {}", index.path().display()));
        Ok(())
    });
    drawn.unwrap_or_else(|| {
        eprint_line(format_args!("wrote {shown}, without animations: {}", offscreen::NO_OPENGL));
        Ok(())
    })
}

/// Claims a file beside the page for each move.
fn claim_pictures(outputs: &mut Outputs, index: &Output, moves: usize) -> Result<Vec<Output>> {
    // An earlier page's pictures are its own, even if an optimizer has stripped Passframe's mark.
    let has_earlier_page = index.path().metadata().is_ok_and(|old| old.len() > 0);
    let kind = if has_earlier_page { OutputKind::Picture } else { OutputKind::OwnPicture };
    let paths = (0..moves).map(|number| index.path().with_file_name(Film::file(number)));
    paths.map(|path| outputs.claim(&path, kind)).collect()
}
