//! The art of everything but attacks: standing, moving, dodging, being hit, and the menus' pictures.

use std::rc::Rc;

use super::Converter;
use super::art::Animation;
use super::masks::{hurtbox_lines, upright_hurtbox_line};
use super::sprites::Sprite;
use super::units::{DISTANCE_SCALE, ticks_per_cel};

/// How one of our standard animations is timed from `init.gml`.
#[derive(Clone, Copy)]
enum Timing {
    /// The art is stretched to the standard move.
    Standard,
    /// The variable gives the pictures that pass in a frame.
    Rate(&'static str),
    /// The variable gives the whole length in frames.
    Length(&'static str),
}

/// Which of a sprite's pictures an animation plays.
#[derive(Clone, Copy)]
enum Pictures {
    All,
    /// Rivals has one sprite for a whole jump, which goes from rising to falling.
    Rising,
    Falling,
    /// The first picture after as many as the variable gives, and with `true` those too.
    After(&'static str, bool),
}

struct State {
    animation: &'static str,
    sprite: &'static str,
    timing: Timing,
    pictures: Pictures,
    /// The variable that can give the state a mask of its own.
    mask_variable: &'static str,
}

const fn state(animation: &'static str, sprite: &'static str, timing: Timing) -> State {
    State { animation, sprite, timing, pictures: Pictures::All, mask_variable: "" }
}

const fn air_state(animation: &'static str, sprite: &'static str, timing: Timing) -> State {
    State { mask_variable: "air_hurtbox_spr", ..state(animation, sprite, timing) }
}

const fn hitstun_state(animation: &'static str, sprite: &'static str) -> State {
    State { mask_variable: "hitstun_hurtbox_spr", ..state(animation, sprite, Timing::Standard) }
}

const STATES: [State; 23] = [
    state("idle", "idle", Timing::Rate("idle_anim_speed")),
    state("walk", "walk", Timing::Rate("walk_anim_speed")),
    state("turn", "walkturn", Timing::Standard),
    state("dash", "dashstart", Timing::Length("initial_dash_time")),
    state("run", "dash", Timing::Rate("dash_anim_speed")),
    state("skid", "dashstop", Timing::Standard),
    State {
        pictures: Pictures::After("crouch_startup_frames", true),
        mask_variable: "crouchbox_spr",
        ..state("crouch", "crouch", Timing::Standard)
    },
    state("jump_squat", "jumpstart", Timing::Standard),
    State { pictures: Pictures::Rising, ..air_state("jump", "jump", Timing::Standard) },
    State { pictures: Pictures::Falling, ..air_state("fall", "jump", Timing::Standard) },
    air_state("air_jump", "doublejump", Timing::Length("double_jump_time")),
    air_state("wall_jump", "walljump", Timing::Length("walljump_time")),
    air_state("helpless", "pratfall", Timing::Rate("pratfall_anim_speed")),
    state("land", "land", Timing::Standard),
    state("spot_dodge", "parry", Timing::Standard),
    State {
        pictures: Pictures::After("dodge_startup_frames", false),
        ..state("shield", "parry", Timing::Standard)
    },
    state("roll_forward", "roll_forward", Timing::Standard),
    state("roll_back", "roll_backward", Timing::Standard),
    air_state("air_dodge", "airdodge", Timing::Standard),
    state("tech", "tech", Timing::Standard),
    hitstun_state("flinch", "hurt"),
    hitstun_state("tumble", "spinhurt"),
    state("entrance", "intro", Timing::Standard),
];

/// Each of our pictures, with the files that can be it, best first.
const PICTURES: [(&str, [&str; 2]); 2] =
    [("portrait", ["portrait.png", "charselect.png"]), ("icon", ["hud.png", "icon.png"])];

impl<'a> Converter<'a> {
    pub(super) fn convert_states(&mut self, idle: &Rc<Sprite<'a>>) {
        self.add_standing_hurtboxes(idle);
        self.art.add_lines("\n// Movement and defence\n");
        for state in &STATES {
            if let Some(sprite) = self.sprites.named(state.sprite) {
                let animation = self.state_animation(state, sprite);
                self.art.add_animation(animation);
            }
        }
        for (name, paths) in PICTURES {
            self.add_picture(name, paths);
        }
    }

    /// Fits the hurtboxes that every animation without a mask has. Rivals keeps those still, too.
    fn add_standing_hurtboxes(&mut self, idle: &Sprite) {
        let from_mask = self.hurtboxes_of_mask("hurtbox_spr");
        let lines = from_mask.unwrap_or_else(|| upright_hurtbox_line(idle, self.art.scale()));
        self.art.add_lines("// The fighter is hit here in each animation that has no mask.\n");
        self.art.add_lines(&lines);
    }

    fn hurtboxes_of_mask(&mut self, variable: &str) -> Option<String> {
        let mask = self.sprites.of_value(self.character.value(variable))?;
        let lines = Some(hurtbox_lines(&mask, DISTANCE_SCALE)).filter(|lines| !lines.is_empty())?;
        self.art.mark_as_used(&mask);
        Some(lines)
    }

    fn state_animation(&mut self, state: &State, sprite: Rc<Sprite<'a>>) -> Animation<'a> {
        let last = sprite.picture_count() - 1;
        let mut animation = Animation::new(state.animation, sprite);
        let positive = |variable| self.character.number(variable).filter(|&number| number > 0.0);
        match state.pictures {
            Pictures::All => {}
            Pictures::Rising => animation.pictures.truncate(last.max(1) as usize),
            Pictures::Falling => animation.pictures = vec![last],
            Pictures::After(variable, includes_start) => {
                let held = (positive(variable).unwrap_or(0.0) as u32).min(last);
                let first = if includes_start { 0 } else { held };
                animation.pictures = (first..=held).collect();
            }
        }
        match state.timing {
            Timing::Standard => {}
            Timing::Rate(variable) => {
                let ticks = positive(variable).map(ticks_per_cel);
                animation.ticks.extend(ticks);
            }
            Timing::Length(variable) => {
                let frames = positive(variable).map(|frames| format!("frames: {}", frames.ceil()));
                animation.arguments.extend(frames);
            }
        }
        match self.hurtboxes_of_mask(state.mask_variable) {
            Some(lines) => animation.hurtboxes = lines,
            // Rivals' own masks are not ours to copy, so a crouch is fitted to its art.
            None if state.animation == "crouch" => animation.arguments.push("hurtboxes: 2".into()),
            None => {}
        }
        animation
    }

    fn add_picture(&mut self, name: &str, paths: [&str; 2]) {
        for file in paths.iter().filter_map(|path| self.files.get(path)) {
            match Sprite::decode(file, 1, &mut self.sprites.budget) {
                Ok(picture) if picture.sheet.frames[0].is_clear() => {}
                Ok(picture) => return self.art.add_picture(name, &picture),
                Err(error) => self.report.add_file(&file.path, error),
            }
        }
    }
}
