//! A version of the moveset that compiles.

use std::rc::Rc;
use std::sync::Arc;

use passframe_audio::SoundBank;
use passframe_render::{Art, RigPreview};
use passframe_runtime::rig::Rig;
use passframe_runtime::{Kind, Program};
use passframe_session::load::LIBRARY;

use super::draft::Draft;

pub(super) struct Built {
    /// What it was made from.
    pub(super) draft: Draft,
    pub(super) program: Arc<Program>,
    pub(super) art: Rc<Art>,
    pub(super) bank: Rc<SoundBank>,
    /// How many, and as the terminal would show them.
    pub(super) warnings: (usize, String),
}

pub(super) struct Errors {
    /// The first, in a sentence.
    pub(super) first: String,
    pub(super) report: String,
}

impl Errors {
    pub(super) fn of(why: impl ToString) -> Errors {
        Errors { first: why.to_string(), report: why.to_string() }
    }
}

impl Built {
    /// It keeps an `earlier` version's images and sounds, if they are the same.
    pub(super) fn new(
        draft: &Draft,
        folder: &str,
        earlier: Option<&Built>,
    ) -> Result<Built, Errors> {
        let mut compilation = passframe_compiler::compile_for_editing(&draft.moveset(), &LIBRARY);
        // A move is made before anything plays it.
        compilation.allow("unused");
        let (count, report) = (compilation.diagnostics().len(), compilation.report(folder, false));
        let first = compilation.records("").find(|record| record.severity == "error");
        let Some(package) = compilation.into_package() else {
            let first = first
                .map(|it| format!("{} ({}, line {})", it.message, it.place.file, it.place.line));
            return Err(Errors { first: first.unwrap_or_default(), report });
        };
        let program = Arc::new(Program::link(LIBRARY.package(), [&package]).map_err(Errors::of)?);
        let (art, bank) = match earlier.filter(|earlier| earlier.program.media() == program.media())
        {
            Some(earlier) => (earlier.art.clone(), earlier.bank.clone()),
            None => (
                Art::load(&program).map_err(Errors::of)?,
                SoundBank::load(&program).map_err(Errors::of)?.into(),
            ),
        };
        Ok(Built { draft: draft.clone(), program, art, bank, warnings: (count, report) })
    }

    pub(super) fn kind(&self, name: &str) -> Option<Kind> {
        self.program.kinds(0).find(|&kind| self.program.kind_name(kind) == name)
    }

    /// Lists the rigs that the moveset's source declares.
    pub(super) fn rigs(&self) -> impl Iterator<Item = &Rig> {
        self.program
            .rigs()
            .iter()
            .filter(|rig| rig.unit > 0 && !rig.name.is_empty() && rig.name == rig.source_name())
    }

    /// An entity's rig as the source has it, without the bones that fitting adds.
    pub(super) fn written_rig(&self, kind: Kind) -> &Rig {
        let worn = self.program.rig(kind);
        let visible = self.program.rigs().iter().filter(|rig| rig.unit <= worn.unit);
        visible.rev().find(|rig| rig.name == worn.source_name()).unwrap_or(worn)
    }

    pub(super) fn bones(&self, rig: &Rig) -> Vec<String> {
        rig.bones.iter().map(|bone| self.program.name(bone.name).into()).collect()
    }

    /// At rest, if the rig has no such animation.
    pub(super) fn sitter<'a>(
        &'a self,
        rig: &'a Rig,
        animation: &str,
        frame: f32,
    ) -> RigPreview<'a> {
        let animation = rig.animation_index(animation).filter(|_| !animation.is_empty());
        let animation = animation.map(|index| &*rig.animations[index]);
        RigPreview { program: &self.program, art: &self.art, rig, animation, frame }
    }
}
