//! `passframe frames`: measures a fighter's frame data, and prints it or writes a web page.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgGroup, Args, value_parser};
use passframe_combos::{DEPTHS, Matchup, QUICK_DEPTH, Scope, compare};
use passframe_frames::{FoundMoves, FrameData};
use passframe_platform::console::eprint_line;
use passframe_render::{Art, capture};
use passframe_runtime::{Kind, Program};
use passframe_session::load::{choose_fighter, link};

use super::args::MovesetArg;
use crate::failure::{Failure, Result};
use crate::frame_data::{
    SheetRenderer, balance_notes, html_page, sheet_file_name, text_table, write_csv,
};
use crate::json::print_json;
use crate::lookup::{MOVESET_INDEX, loader};
use crate::offscreen::{self, NO_OPENGL_MESSAGE};
use crate::output::{OutputFile, OutputGuard, OutputKind};
use crate::workers::{AllCores, search_on_all_cores};

pub(super) const AFTER_HELP: &str = "\
Frames count from 1, on the tick of the press. In the table, `Act` is the first
frame on which the player can act again, `Shield` is the advantage on a shield,
`Hit` is the advantage on a hit at 0%, and `KO` is the percent at which a
middleweight in mid-stage is knocked out. `Reach` is in pixels.

Examples:
  passframe frames my_fighter/
  passframe frames my_fighter/ --html frame_data/
  passframe frames my_fighter/ --diff last_week.pfpack";

#[derive(Args)]
#[command(group = ArgGroup::new("format"))]
pub(super) struct FramesArgs {
    #[command(flatten)]
    moveset: MovesetArg,

    /// The fighter to measure, if the moveset has several
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// Print the frame data as a JSON object
    #[arg(long, group = "format")]
    json: bool,

    /// Print the frame data as CSV, for a spreadsheet
    #[arg(long, group = "format")]
    csv: bool,

    /// Write a web page into this folder, with an animation of each move
    #[arg(long, value_name = "DIR", group = "format")]
    html: Option<PathBuf>,

    /// Print balance notes: the changes since this older version of the moveset
    #[arg(long, value_name = "OTHER", group = "format")]
    diff: Option<PathBuf>,

    /// How hard --html and --diff search for combos, as for `passframe combos`; 0 leaves them out
    #[arg(long, value_name = "N", default_value_t = QUICK_DEPTH)]
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(*DEPTHS.end())))]
    depth: u8,
}

/// Measures a fighter's frame data. A fault (a script's runtime error) in a move is the moveset's
/// error.
pub(super) fn measure(program: &Arc<Program>, fighter: Kind) -> Result<FrameData> {
    measure_found(&FoundMoves::find_all(program, fighter))
}

/// Fails if one of a fighter's moves has a fault when it is played.
pub(super) fn check_for_faults(program: &Arc<Program>, fighter: Kind) -> Result {
    let found = FoundMoves::find_all(program, fighter);
    found.fault().map_or(Ok(()), |fault| Err(Failure::Content(fault.to_string())))
}

fn measure_found(found: &FoundMoves) -> Result<FrameData> {
    found.frame_data().map_err(|fault| Failure::Content(fault.to_string()))
}

impl FramesArgs {
    pub(super) fn run(self) -> Result {
        let (program, fighter) = self.load_fighter(&self.moveset.path)?;
        if let Some(folder) = &self.html {
            return self.write_page(folder, program, fighter);
        }
        let data = measure(&program, fighter)?;
        if let Some(old_path) = &self.diff {
            let (old_program, old_fighter) = self.load_fighter(old_path)?;
            let old_data = measure(&old_program, old_fighter)?;
            let old = Matchup { program: old_program, fighter: old_fighter, opponent: None };
            let new = Matchup { program, fighter, opponent: None };
            let changes = (self.depth > 0).then(|| compare(&old, &new, self.depth, &AllCores));
            let combo_changes = changes.unwrap_or_default().lines();
            io::stdout().write_all(balance_notes(&old_data, &data, combo_changes).as_bytes())?;
        } else if self.json {
            print_json(&data)?;
        } else if self.csv {
            write_csv(&data, io::stdout().lock())?;
        } else {
            io::stdout().write_all(text_table(&data).as_bytes())?;
        }
        Ok(())
    }

    fn load_fighter(&self, path: &Path) -> Result<(Arc<Program>, Kind)> {
        let moveset = loader().allowing_unused().moveset(path)?;
        let program = Arc::new(link(&[&moveset])?);
        let fighter = choose_fighter(&program, MOVESET_INDEX, &moveset, self.entity.as_ref())?;
        Ok((program, fighter))
    }

    /// Writes `index.html` and a sprite sheet for each move into a folder.
    fn write_page(&self, folder: &Path, program: Arc<Program>, fighter: Kind) -> Result {
        let mut guard = OutputGuard::new([self.moveset.path.as_path()]);
        fs::create_dir_all(folder).map_err(|error| {
            Failure::Request(format!("cannot make `{}`: {}", folder.display(), error.kind()))
        })?;
        let page_path = folder.join("index.html");
        let page_file = guard.claim(&page_path, OutputKind::FrameDataPage)?;
        let found = FoundMoves::find_all(&program, fighter);
        let data = measure_found(&found)?;
        let sheet_files = claim_sheets(&mut guard, &page_path, data.moves.len())?;
        let matchup = Matchup { program: program.clone(), fighter, opponent: None };
        let combos =
            (self.depth > 0).then(|| search_on_all_cores(&matchup, Scope::Everything, self.depth));
        // The page is first written with no animations, so that a machine with no OpenGL gets one.
        page_file.save(html_page(&data, combos.as_ref(), None).as_bytes())?;

        let art = Art::load(&program)?;
        let sheets = SheetRenderer::new(found, art, &data);
        let draw_result = offscreen::try_run(move |gpu| {
            for (index, move_data) in data.moves.iter().enumerate() {
                let sheet = sheets.draw_sheet(gpu, index, move_data);
                sheet_files[index].save(&capture::encode_png(&sheet))?;
            }
            page_file
                .save(html_page(&data, combos.as_ref(), Some(sheets.cell_size())).as_bytes())?;
            eprint_line(format_args!("wrote {}", page_file.path().display()));
            Ok(())
        });
        if let Some(result) = draw_result {
            return result;
        }
        let page_path = page_path.display();
        eprint_line(format_args!("wrote {page_path}, without animations: {NO_OPENGL_MESSAGE}"));
        Ok(())
    }
}

/// Reserves the path of a sprite sheet beside the page for each move.
fn claim_sheets(
    guard: &mut OutputGuard,
    page_path: &Path,
    move_count: usize,
) -> Result<Vec<OutputFile>> {
    // An earlier page's sheets may be replaced, even if an optimizer has stripped the mark by which
    // Passframe knows its own PNGs.
    let has_earlier_page = page_path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    let kind = if has_earlier_page { OutputKind::Png } else { OutputKind::AutoNamedPng };
    let paths = (0..move_count).map(|index| page_path.with_file_name(sheet_file_name(index)));
    paths.map(|path| guard.claim(&path, kind)).collect()
}
