//! The `sprites` block, which makes an animation of each file in a folder.
//!
//! Each animation becomes a *look* (an alternative drawing) of one bone, with hurtboxes for each
//! *cel* (picture), and keys that count through the cels. So the runtime sees an ordinary rig.
//!
//! `settings` reads the block, and `names` finds the animations among the files. `loading` opens an
//! animation's files, `measuring` makes guesses from its pixels, and `building` makes its parts.

mod building;
mod loading;
mod measuring;
mod names;
mod settings;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use passframe_runtime::rig::{AnimationSource, BoneSource, PLAIN};
use passframe_runtime::well_known::PICTURES;

pub(super) use names::IDLE;
pub(super) use settings::{ANIMATION_KEYWORDS, FOLDER_KEYWORDS};

use super::builder::RigBuilder;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::editing::SpriteAnimationLayout;
use crate::limits;
use crate::model::{AssetKind, DeclarationSpans};
use crate::syntax::ast::{Name, RigNode};
use building::{CelTiming, PlacedAnimation, slice_track};
use loading::LoadedAnimation;
use names::{ArtFile, FoundArt, animation_name};
use settings::{AnimationSettings, FolderSettings};

/// The bone that a `sprites` block draws on.
const SPRITE_BONE: &str = "body";

/// What is known about an animation that a `sprites` block has made.
#[derive(Clone, Debug)]
pub(crate) struct SpriteAnimation {
    pub(crate) layout: Arc<SpriteAnimationLayout>,
    /// Whether the source gives the animation a length. If not, an inherited move sets its pace.
    pub(super) is_timed: bool,
    /// The frame on which the art seems to strike.
    pub(super) strike_frame: Option<u32>,
    /// Whether the hurtboxes were fitted to the art without the source asking for that.
    pub(super) has_default_hurtboxes: bool,
}

/// Whether an animation is a picture for the menus or the HUD.
fn is_picture(name: &str) -> bool {
    PICTURES.contains(&name)
}

impl RigBuilder<'_> {
    pub(super) fn add_sprite_folder(&mut self, node: &RigNode) {
        let was_incomplete = std::mem::replace(&mut self.rig.is_incomplete, true);
        let Some(mut folder) = self.read_folder_settings(node) else { return };
        let Some(found) = self.find_folder_art(&folder) else { return };
        self.add_unwritten_animations(&mut folder, &found);
        let look_count = self.rig.sprite_animations.len() + folder.animations.len();
        if look_count >= limits::LOOKS {
            self.report_too_many(
                folder.folder.span,
                limits::LOOKS - 1,
                "animations of sprites in one rig",
            );
            return;
        }
        self.rig.is_incomplete = was_incomplete;

        let mut loaded = Vec::new();
        for settings in folder.animations.values() {
            loaded.extend(self.load_animation(&folder, &found, settings));
        }
        if !self.rig.is_incomplete {
            let layer_names: Vec<_> =
                loaded.iter().flat_map(|loaded| loaded.art.sheet.layer_names.clone()).collect();
            self.check_layers_exist(&folder.defaults.hidden_layers, &layer_names);
        }
        // The resting animation goes first. Its feet give the others theirs, and it is the plain look.
        let idle_names = self.context.model.names_of_standard_animation(IDLE);
        loaded.sort_by_key(|animation| {
            let name = &animation.settings.name.text;
            (!idle_names.contains(name), is_picture(name))
        });
        self.add_placed_animations(&folder, &place(loaded, &folder));
    }

    /// Names the images in a block's folder, or reports that it has none.
    fn find_folder_art(&mut self, folder: &FolderSettings) -> Option<FoundArt> {
        let root = self.resolve_path(&folder.folder);
        let skipped: Vec<_> =
            folder.skipped.iter().map(|file| self.path_in_folder(folder, file)).collect();
        let store = &self.context.media_store;
        let mut files = Vec::new();
        for path in store.image_paths() {
            let Some(relative_path) = path_within(path, &root) else { continue };
            let is_skipped = skipped
                .iter()
                .any(|skipped| path == skipped || path_within(path, skipped).is_some());
            if !is_skipped {
                let subfolder = relative_path.rsplit('/').nth(1).unwrap_or_default();
                files.push(ArtFile { path, subfolder, tag_names: store.tag_names(path) });
            }
        }
        if files.is_empty() {
            let folders = store.image_paths().filter_map(|path| Some(path.rsplit_once('/')?.0));
            let message = format!(
                "there are no images in the folder `{}`",
                folder.folder.text.escape_debug()
            );
            let error = Diagnostic::new(Code::UnknownAsset, folder.folder.span, message)
                .label("none found")
                .hint("put `.png`, `.gif` or Aseprite files there, and give the whole moveset, not one file")
                .maybe_hint(did_you_mean(&root, folders));
            self.context.report(error);
            return None;
        }
        let standard_names = self.context.model.standard_animation_names();
        Some(names::find_art(&files, &|name| standard_names.contains(name)))
    }

    /// Gives default settings to each animation that was found and that the block does not mention.
    fn add_unwritten_animations(&mut self, folder: &mut FolderSettings, found: &FoundArt) {
        let span = folder.folder.span;
        for (name, unused) in &found.clashes {
            let is_settled =
                folder.animations.get(name).is_some_and(|settings| settings.file.is_some());
            let Some(used) = found.animations.get(name).filter(|_| !is_settled) else { continue };
            let used_path = &used.paths[0];
            let message =
                format!("`{used_path}` and `{}` are both the animation `{name}`", unused.paths[0]);
            let warning = Diagnostic::new(Code::NameClash, span, message)
                .label("both are in this folder")
                .hint(format!(
                    "`{used_path}` is shown; move or rename the other, or list it in `skip`"
                ));
            self.context.report(warning);
        }

        // A file that an animation names is not also an animation by its own name.
        let mut named_paths = Vec::new();
        for settings in folder.animations.values() {
            for file in settings
                .mask
                .iter()
                .chain(settings.file.as_ref().filter(|_| settings.art.cell.is_some()))
            {
                named_paths.push(self.path_in_folder(folder, file));
            }
        }
        for (name, source) in &found.animations {
            if name != PLAIN && !named_paths.contains(&source.paths[0]) {
                let unwritten = || AnimationSettings::unwritten(Name { text: name.clone(), span });
                folder.animations.entry(name.clone()).or_insert_with(unwritten);
            }
        }
    }

    fn add_placed_animations(&mut self, folder: &FolderSettings, animations: &[PlacedAnimation]) {
        let span = folder.folder.span;
        let mut bone = BoneSource::default();
        if let Some(resting) = animations.first()
            && self.rig.sprite_animations.is_empty()
        {
            bone.looks.push((PLAIN.into(), vec![self.sprite_part(resting, 1)]));
            bone.cel_hurtboxes.push((PLAIN.into(), vec![resting.hurtboxes().swap_remove(0)]));
            self.rig.resting_sprite_animation = Some(resting.name().into());
        }
        for animation in animations {
            let part = self.sprite_part(animation, animation.loaded.steps.len());
            bone.looks.push((animation.name().into(), vec![part]));
            bone.cel_hurtboxes.push((animation.name().into(), animation.hurtboxes()));
        }
        self.bone_sprites.clear();
        let bone_name = Name { text: SPRITE_BONE.into(), span };
        let Some(bone_index) = self.insert_bone(&bone_name, None, bone) else { return };
        self.rig.last_hurtbox.get_or_insert(span);

        let mut slice_rests = BTreeMap::new();
        for animation in animations {
            let cel_count = animation.loaded.steps.len() as u32;
            self.rig.bones[bone_index]
                .cel_counts_by_look
                .insert(animation.name().into(), cel_count);
            let Some(timing) = self.cel_timing(animation) else {
                self.rig.is_incomplete = true;
                continue;
            };
            let settings = animation.loaded.settings;
            let looping = settings
                .looping
                .unwrap_or_else(|| self.context.model.is_standard_loop(animation.name()));
            let mut source = animation.to_source(&timing, looping);
            self.add_slices(animation, &timing, &mut source, &mut slice_rests);
            self.add_imported_animation(source);
            self.declare_sprite_animation(animation, &timing);
        }
    }

    /// Makes an animation move a bone for each slice of its file. `rests` has the position of each such
    /// bone so far.
    fn add_slices(
        &mut self,
        animation: &PlacedAnimation,
        timing: &CelTiming,
        source: &mut AnimationSource,
        rests: &mut BTreeMap<String, Vec2>,
    ) {
        let span = animation.loaded.settings.name.span;
        for (name_in_file, points) in animation.slices() {
            let name = Name { text: animation_name(name_in_file), span };
            if name.text.is_empty() || name.text == SPRITE_BONE {
                continue;
            }
            if !rests.contains_key(&name.text) {
                let bone =
                    BoneSource { at: Some(points[0]), angle: Some(0.0), ..BoneSource::default() };
                let parent = Name { text: SPRITE_BONE.into(), span };
                if self.insert_bone(&name, Some(&parent), bone).is_none() {
                    return;
                }
            }
            let rest = *rests.entry(name.text.clone()).or_insert(points[0]);
            source.tracks.retain(|track| track.bone != name.text);
            source.tracks.push(slice_track(&name.text, rest, &points, timing));
        }
    }

    fn declare_sprite_animation(&mut self, animation: &PlacedAnimation, timing: &CelTiming) {
        let settings = animation.loaded.settings;
        let Name { text, span } = &settings.name;
        let facts = SpriteAnimation {
            layout: Arc::new(animation.layout(timing)),
            is_timed: settings.art.ticks.is_some() || settings.frames.is_some(),
            strike_frame: animation.strike_frame(timing),
            has_default_hurtboxes: animation.has_default_hurtboxes(),
        };
        self.rig.sprite_animations.insert(text.clone(), facts);
        // An animation that has no node has no place in the source for an editor to go to.
        if *span != animation.folder.folder.span {
            let key = (AssetKind::Animation, text.clone());
            let spans = DeclarationSpans { original: *span, latest: *span };
            self.rig.declarations.entry(key).or_insert(spans).latest = *span;
            let definition =
                self.context.model.asset_definition(Some(&self.rig), AssetKind::Animation, text);
            self.context.record_name_ref(*span, definition);
        }
    }
}

/// Gives each animation its origin. Where the source has none, it is the feet in the first animation
/// that has cels of the same size.
fn place<'s>(
    loaded: Vec<LoadedAnimation<'s>>,
    folder: &'s FolderSettings,
) -> Vec<PlacedAnimation<'s>> {
    let mut guesses = BTreeMap::new();
    let mut placed = Vec::new();
    for loaded in loaded {
        let size = loaded.art.sheet.size;
        let guess = || measuring::guess_origin(loaded.cel(loaded.steps[0]), size);
        let written = loaded.settings.art.origin.or(folder.defaults.origin);
        let origin =
            written.unwrap_or_else(|| *guesses.entry(size.to_array()).or_insert_with(guess));
        placed.push(PlacedAnimation { loaded, folder, origin });
    }
    placed
}

/// Returns the rest of a path that is inside a folder. The folder `""` is the moveset's.
fn path_within<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}
