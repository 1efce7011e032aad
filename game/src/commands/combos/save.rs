//! Saving one result of the combo search as a replay, a GIF or a test.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{Vec2, vec2};
use passframe_combos::{Finding, Report};
use passframe_platform::console::eprint_line;
use passframe_render::capture::{self, GifFrame};
use passframe_render::{Art, Canvas, Gpu, MatchRenderer, RenderOptions};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::Fighter;
use passframe_session::combos::LoadedMatchup;
use passframe_session::replay::{Playback, Replay};
use passframe_session::text::pluralize;

use crate::failure::{Failure, Result};
use crate::offscreen;
use crate::output::{OutputFile, OutputGuard, OutputKind, has_extension};

const GIF_SIZE: Vec2 = vec2(640.0, 360.0);
const TICKS_PER_GIF_FRAME: u32 = 2;
/// A GIF of a loop stops here. Its frames stay in memory until the file is made.
const MAX_GIF_TICKS: u32 = 12 * TICKS_PER_SECOND;

/// The files that `--save` names, which are claimed before the search.
pub(super) struct Outputs {
    files: Vec<(OutputKind, OutputFile)>,
    /// The line with which a test reaches the victim's moveset, if that is another one.
    import: Option<String>,
}

impl Outputs {
    pub(super) fn claim(
        paths: &[PathBuf],
        fighter: &Fighter,
        opponent: Option<&Fighter>,
    ) -> Result<Outputs> {
        let inputs = [Some(fighter), opponent].into_iter().flatten();
        let mut guard = OutputGuard::new(inputs.filter_map(|fighter| fighter.path.as_deref()));
        let mut files = Vec::new();
        for path in paths {
            let kind = kind_of(path)?;
            files.push((kind, guard.claim(path, kind)?));
        }
        let other = opponent.filter(|opponent| opponent.package != fighter.package);
        Ok(Outputs { files, import: other.map(|opponent| import_line(fighter, opponent)) })
    }

    /// Writes the result with this number, counted from 1, to each file, and then returns `verdict`.
    /// The verdict comes along because drawing a GIF has to be the command's last step.
    pub(super) fn save(
        self,
        loaded: &LoadedMatchup,
        report: &Report,
        number: usize,
        verdict: Result,
    ) -> Result {
        if self.files.is_empty() {
            return verdict;
        }
        let Some(finding) = report.findings().nth(number - 1) else {
            let results = pluralize(report.findings().count(), "result");
            return Err(Failure::Request(format!(
                "there is no result {number} to save, of {results}"
            )));
        };
        let replay = loaded.record(finding.demonstration())?;
        let mut gifs = Vec::new();
        for (kind, file) in self.files {
            match kind {
                OutputKind::Replay => save(&file, &replay.to_bytes())?,
                OutputKind::Gif => gifs.push(file),
                _ => save(&file, test_file(loaded, finding, self.import.as_deref()).as_bytes())?,
            }
        }
        if gifs.is_empty() {
            return verdict;
        }
        let art = Art::load(replay.setup.program())?;
        offscreen::run(move |gpu| {
            let gif = draw_gif(gpu, replay, art)?;
            for file in &gifs {
                save(file, &gif)?;
            }
            verdict
        })
    }
}

fn kind_of(path: &Path) -> Result<OutputKind> {
    let kinds = [
        ("pfreplay", OutputKind::Replay),
        ("gif", OutputKind::Gif),
        ("moves", OutputKind::SavedTest),
    ];
    let kind = kinds.into_iter().find(|(extension, _)| has_extension(path, extension));
    let message = format!("`{}` must end in .pfreplay, .gif or .moves", path.display());
    kind.map(|(_, kind)| kind).ok_or(Failure::Request(message))
}

/// Writes the `import` of an opponent's moveset, by its name or by its path from the fighter's folder.
fn import_line(fighter: &Fighter, opponent: &Fighter) -> String {
    let Some(path) = &opponent.path else {
        return format!("import {}", opponent.title.to_lowercase());
    };
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let own_path = absolute(fighter.path.as_deref().unwrap_or(Path::new(".")));
    let folder =
        if own_path.is_file() { own_path.parent().unwrap_or(&own_path) } else { &own_path };
    let relative = pathdiff::diff_paths(absolute(path), folder).unwrap_or_else(|| path.clone());
    format!("import \"{}\"", relative.to_string_lossy().replace('\\', "/"))
}

fn test_file(loaded: &LoadedMatchup, finding: Finding, import: Option<&str>) -> String {
    let block = finding.to_test_block(&loaded.matchup).expect("the result has been played");
    let import = import.map(|line| format!("{line}\n\n")).unwrap_or_default();
    format!(
        "// `passframe combos` has found these inputs. Put this file in the moveset's folder.\n{import}{block}"
    )
}

fn save(file: &OutputFile, bytes: &[u8]) -> Result {
    file.save(bytes)?;
    eprint_line(format_args!("wrote {}", file.path().display()));
    Ok(())
}

fn draw_gif(gpu: &mut Gpu, replay: Replay, art: Rc<Art>) -> Result<Vec<u8>> {
    let mut playback = Playback::new(replay);
    let mut renderer = MatchRenderer::new(playback.view(), art, RenderOptions::default());
    let mut canvas = Canvas::default();
    let mut frames = Vec::new();
    for tick in 0..MAX_GIF_TICKS {
        if !playback.step() {
            break;
        }
        renderer.update(playback.view(), &playback.events);
        if tick % TICKS_PER_GIF_FRAME == 0 {
            canvas.begin(GIF_SIZE);
            renderer.draw(&mut canvas, playback.view());
            frames.push(GifFrame { image: gpu.capture(&canvas), ticks: TICKS_PER_GIF_FRAME });
        }
    }
    let gif = capture::encode_gif(&frames)
        .map_err(|error| Failure::Request(format!("cannot make the GIF: {error}")))?;
    Ok(gif.bytes)
}
