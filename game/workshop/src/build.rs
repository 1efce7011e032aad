//! Compiling a draft, which is the moveset's source with any unsaved edits, and looking things up
//! in the result.
//!
//! The program has two units of compiled code: the standard library is unit 0, and the moveset is
//! unit 1.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use passframe_audio::SoundBank;
use passframe_compiler::editing::SpriteAnimationLayout;
use passframe_compiler::{MediaCache, compile_for_editing};
use passframe_render::{Art, RigPreview};
use passframe_runtime::rig::Rig;
use passframe_runtime::{Kind, Program};
use passframe_session::load::LIBRARY;

use crate::draft::Draft;

/// The index of the moveset among the packages that a build links after the standard library.
pub(crate) const MOVESET_INDEX: usize = 0;

/// A version of the moveset that compiles, with its images and sounds loaded.
pub(crate) struct Build {
    /// The source that was compiled.
    pub(crate) draft: Draft,
    pub(crate) program: Arc<Program>,
    pub(crate) art: Rc<Art>,
    pub(crate) sounds: Rc<SoundBank>,
    /// The animations that `sprites` blocks have made, by the name of their rig.
    sprite_layouts: BTreeMap<String, Vec<SpriteAnimationLayout>>,
    /// The decoded images and sounds, which the next build starts from.
    media_cache: MediaCache,
    pub(crate) warning_count: usize,
    /// The warnings as the terminal would show them.
    pub(crate) warning_report: String,
}

/// The reasons why a draft could not be read or built.
pub(crate) struct BuildErrors {
    /// The first error, in one sentence.
    pub(crate) summary: String,
    /// All the diagnostics as the terminal would show them.
    pub(crate) report: String,
}

impl BuildErrors {
    pub(crate) fn from_error(error: impl ToString) -> BuildErrors {
        BuildErrors { summary: error.to_string(), report: error.to_string() }
    }
}

impl Build {
    /// Compiles and links a draft. `folder` goes before file names in reports. The images and sounds
    /// of the `previous` build are reused if they have not changed.
    pub(crate) fn new(
        draft: &Draft,
        folder: &str,
        previous: Option<&Build>,
    ) -> Result<Build, BuildErrors> {
        let media_cache = previous.map(|previous| previous.media_cache.clone()).unwrap_or_default();
        let mut moveset = draft.to_moveset();
        moveset.use_cache(&media_cache);
        let mut compilation = compile_for_editing(&moveset, &LIBRARY);
        let sprite_layouts = compilation.sprite_layouts();
        // An author makes a move before writing the code that plays it.
        compilation.allow("unused");
        let warning_count = compilation.diagnostics().len();
        let has_color = false;
        let report = compilation.report(folder, has_color);
        // The summary names a file without its folder.
        let first_error = compilation.records("").find(|record| record.severity == "error");
        let Some(package) = compilation.into_package() else {
            let summary = first_error.map(|error| {
                format!("{} ({}, line {})", error.message, error.place.file, error.place.line)
            });
            return Err(BuildErrors { summary: summary.unwrap_or_default(), report });
        };

        let program =
            Program::link(LIBRARY.package(), [&package]).map_err(BuildErrors::from_error)?;
        let program = Arc::new(program);
        let reusable = previous.filter(|previous| previous.program.media() == program.media());
        let art = match reusable {
            Some(previous) => previous.art.clone(),
            None => Art::load(&program).map_err(BuildErrors::from_error)?,
        };
        let sounds = match reusable {
            Some(previous) => previous.sounds.clone(),
            None => SoundBank::load(&program).map_err(BuildErrors::from_error)?.into(),
        };
        let draft = draft.clone();
        Ok(Build {
            draft,
            program,
            art,
            sounds,
            sprite_layouts,
            media_cache,
            warning_count,
            warning_report: report,
        })
    }

    /// Lists the moveset's entities.
    pub(crate) fn entities(&self) -> impl Iterator<Item = Kind> {
        self.program.kinds(MOVESET_INDEX)
    }

    pub(crate) fn find_entity(&self, name: &str) -> Option<Kind> {
        self.entities().find(|&entity| self.program.kind_name(entity) == name)
    }

    /// Lists the rigs that the moveset's source declares. That leaves out the standard library's
    /// rigs, the nameless one that has only a root, and the fitted ones that the compiler derives
    /// from a declared rig.
    pub(crate) fn rigs(&self) -> impl Iterator<Item = &Rig> {
        let rigs = self.program.rigs().iter();
        rigs.filter(|rig| rig.unit > 0 && !rig.name.is_empty() && rig.name == rig.source_name())
    }

    /// Returns an entity's rig as the source declares it, without the bones that the compiler adds
    /// to fit the rig to inherited moves.
    pub(crate) fn declared_rig(&self, entity: Kind) -> &Rig {
        let fitted = self.program.rig(entity);
        // A moveset's rig hides a library rig of the same name, so the last one in scope counts.
        let mut in_scope = self.program.rigs().iter().filter(|rig| rig.unit <= fitted.unit);
        in_scope.rfind(|rig| rig.name == fitted.source_name()).unwrap_or(fitted)
    }

    pub(crate) fn sprite_layouts(&self, rig: &str) -> &[SpriteAnimationLayout] {
        self.sprite_layouts.get(rig).map_or(&[], Vec::as_slice)
    }

    /// Lists the names of a rig's bones, in order of index.
    pub(crate) fn bone_names(&self, rig: &Rig) -> Vec<String> {
        rig.bones.iter().map(|bone| self.program.name(bone.name).into()).collect()
    }

    /// Returns a preview of a rig in its rest pose.
    pub(crate) fn rest_preview<'a>(&'a self, rig: &'a Rig) -> RigPreview<'a> {
        RigPreview { program: &self.program, art: &self.art, rig, animation: None, frame: 1.0 }
    }

    /// Returns a preview of a rig on a frame of an animation, or at rest if there is no such animation.
    pub(crate) fn animation_preview<'a>(
        &'a self,
        rig: &'a Rig,
        animation_name: &str,
        frame: f32,
    ) -> RigPreview<'a> {
        // An empty name means that nothing is selected. It must not find an inherited animation
        // that lost its name when it was overridden.
        let animation = match rig.animation_index(animation_name) {
            Some(index) if !animation_name.is_empty() => Some(&*rig.animations[index]),
            _ => None,
        };
        RigPreview { animation, frame, ..self.rest_preview(rig) }
    }
}
