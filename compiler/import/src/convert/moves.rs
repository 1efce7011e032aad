//! Writing each attack: its subactions, the action that plays them, and its TODO comments.

use std::collections::BTreeMap;
use std::mem;

use super::Converter;
use super::art::Animation;
use super::hitboxes::{CallOptions, plain_arguments};
use super::movement::gravity;
use super::parts::{Part, split_into_parts};
use super::schedule::time_hitboxes;
use super::slots::{FIRST_JAB, MoveKind, SECOND_JAB, SLOTS, Slot, extra_name};
use super::stand_ins::{StandIn, find_stand_in};
use super::subactions::{AttackArt, SubactionPlan};
use crate::gml::Value;
use crate::report::{Issue, Place};
use crate::rivals::{Attack, Category};
use crate::text::{comment, list, snake_case};

/// The source of one file of moves.
#[derive(Default)]
pub(super) struct MovesFile {
    pub(super) heading: &'static str,
    /// The members of the fighter.
    pub(super) members: Vec<String>,
    /// The projectiles that those spawn.
    pub(super) entities: Vec<String>,
}

/// How an attack comes to be played.
#[derive(Clone, Copy)]
enum Role<'r> {
    /// A slot's input starts it. It may have the name of a subaction that can follow it.
    Slot(&'r Slot, Option<&'r str>),
    /// A slot's attack leads to it.
    FollowUp,
    Unused,
}

/// An attack that has been written.
struct WrittenAttack {
    source: String,
    /// The subaction that it starts with.
    name: String,
    /// The variant of that subaction which has the attack's art for the air.
    air_variant: Option<String>,
    ends_on_landing: bool,
}

impl<'a> Converter<'a> {
    /// Converts every attack, and returns each file of moves by its name.
    pub(super) fn convert_attacks(&mut self) -> BTreeMap<&'static str, MovesFile> {
        let mut files = BTreeMap::new();
        let mut unwritten: BTreeMap<&str, &Attack> = BTreeMap::new();
        for (name, attack) in &self.character.attacks {
            if attack.windows.is_empty() {
                self.report.add_script(Issue::new(&attack.place, format!("{name} has no windows")));
            } else {
                unwritten.insert(name, attack);
            }
        }
        self.attack_count = unwritten.len();
        self.art.add_lines("\n// Attacks. Their moves are timed by cels, so changing `ticks` changes the frame data.\n");
        for slot in &SLOTS {
            let source = match unwritten.remove(slot.attack) {
                Some(attack) => self.slot_source(slot, attack, &mut unwritten),
                None => self.inherited_slot_source(slot),
            };
            self.add_to_file(&mut files, slot.kind, source);
        }
        for (attack_name, attack) in unwritten {
            let name = self.move_names.claim(&extra_name(attack_name));
            self.issues
                .push(Issue::new(&attack.place, format!("only a script started {attack_name}")));
            let written = self.attack_source(attack, &name, Role::Unused);
            self.add_to_file(&mut files, MoveKind::Extra, written.source);
        }
        files
    }

    fn add_to_file(
        &mut self,
        files: &mut BTreeMap<&'static str, MovesFile>,
        kind: MoveKind,
        source: String,
    ) {
        if source.is_empty() {
            return;
        }
        let (file_name, heading) = kind.file();
        let file = files.entry(file_name).or_default();
        file.heading = heading;
        file.members.push(source);
        file.entities.append(&mut self.entities);
    }

    /// Leaves a slot with the standard move, in the character's art if it has some for that slot.
    fn inherited_slot_source(&mut self, slot: &Slot) -> String {
        if let Some(sprite) = self.sprites.named(&slot.usual_sprite()) {
            let name = self.animation_names.claim(&snake_case(slot.subaction));
            let mask = self.sprites.named(&format!("{}_hurt", slot.usual_sprite()));
            self.art.add_animation(Animation { mask, ..Animation::new(&name, sprite) });
        }
        if slot.kind == MoveKind::Taunt {
            return String::new();
        }
        let message = format!(
            "no windows were found for {}, so {} is the standard move",
            slot.attack, slot.subaction
        );
        self.report.add_todos(
            slot.subaction,
            vec![Issue::new(&Place::whole_file("scripts/attacks"), message)],
        )
    }

    /// Writes a slot's attack. A special takes its version for the air, if there is one, from `unwritten`.
    fn slot_source(
        &mut self,
        slot: &Slot,
        attack: &Attack,
        unwritten: &mut BTreeMap<&str, &Attack>,
    ) -> String {
        if slot.kind != MoveKind::Special {
            return self.attack_source(attack, slot.subaction, Role::Slot(slot, None)).source;
        }
        let mut take = |ending: &str, is_wanted: &dyn Fn(&Attack) -> bool| {
            let key = format!("{}{ending}", slot.attack);
            let other = unwritten.get(key.as_str()).copied().filter(|other| is_wanted(other))?;
            unwritten.remove(key.as_str());
            Some((other, self.move_names.claim(&extra_name(&key))))
        };
        // A special that only charges or aims usually strikes with a second attack.
        let follow_up = take("_2", &|second| second.does_damage() && !attack.does_damage());
        let air = take("_AIR", &|_| true);

        let role = Role::Slot(slot, follow_up.as_ref().map(|(_, name)| name.as_str()));
        let main = self.attack_source(attack, slot.subaction, role);
        let air = air.map(|(attack, name)| self.attack_source(attack, &name, role));
        let follow_up =
            follow_up.map(|(attack, name)| self.attack_source(attack, &name, Role::FollowUp));
        let action = special_action_source(&main, air.as_ref());
        let sources = [
            Some(main.source),
            air.map(|air| air.source),
            follow_up.map(|second| second.source),
            action,
        ];
        sources.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    /// Finds an attack's sprite. One that is missing is reported, and the idle sprite stands in.
    fn attack_art(&mut self, attack: &Attack) -> AttackArt<'a> {
        let Some(sprite) = self.sprites.of_value(&attack.sprite) else {
            let message = match &attack.sprite {
                Value::Sprite(name) => {
                    format!("the sprite `{name}` is missing, so `idle` stands in")
                }
                _ => "the attack has no sprite of its own, so `idle` stands in".into(),
            };
            self.issues.push(Issue::new(&attack.place, message));
            return AttackArt { sprite: self.idle.clone(), mask: None };
        };
        AttackArt { sprite, mask: self.sprites.of_value(&attack.mask) }
    }

    fn part_names(&mut self, parts: &[Part], first_name: &str) -> Vec<String> {
        let mut names = vec![first_name.to_owned()];
        let stem = first_name.replace(FIRST_JAB, "Jab");
        for (index, part) in parts.iter().enumerate().skip(1) {
            let wanted = match part.is_played {
                true => format!("{stem}{}", index + 1),
                false => format!("{stem}Window{}", part.steps[0].window.number),
            };
            names.push(if wanted == SECOND_JAB { wanted } else { self.move_names.claim(&wanted) });
        }
        names
    }

    fn attack_source(&mut self, attack: &Attack, name: &str, role: Role) -> WrittenAttack {
        let parts = split_into_parts(attack);
        let names = self.part_names(&parts, name);
        let art = self.attack_art(attack);
        let no_stand_in = StandIn::default();
        let (kind, stand_in) = match role {
            Role::Slot(slot, follow_up) => {
                let gravity = gravity(self.character);
                (
                    slot.kind,
                    find_stand_in(attack, &parts, slot, follow_up, gravity, &mut self.issues),
                )
            }
            Role::FollowUp | Role::Unused => (MoveKind::Extra, StandIn::default()),
        };

        let mut subactions = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let name = names[index].as_str();
            let next_name = part.cancels_into_next.then(|| names[index + 1].as_str());
            let stand_in = if index == 0 { &stand_in } else { &no_stand_in };
            let plan = SubactionPlan { attack, part, kind, name, next_name, stand_in };
            let is_used = part.is_played && !matches!(role, Role::Unused);
            subactions.push(self.subaction_source(&plan, &art, is_used));
            if !part.is_played {
                let window = part.steps[0].window;
                let message =
                    format!("only a script reached window {}, which starts {name}", window.number);
                self.issues.push(Issue::new(&window.place, message));
            }
        }
        let air_variant = self.air_variant(attack, &parts[0], name, kind);
        subactions.extend(air_variant.iter().map(|(_, source)| source.clone()));

        let header = self.header_comments(attack, &parts, name);
        WrittenAttack {
            source: header + &subactions.join("\n"),
            name: name.into(),
            air_variant: air_variant.map(|(name, _)| name),
            ends_on_landing: attack.landing_lag.is_some(),
        }
    }

    fn subaction_source(
        &mut self,
        plan: &SubactionPlan,
        art: &AttackArt<'a>,
        is_used: bool,
    ) -> String {
        let name = plan.name;
        let animation = self.add_part_animation(plan.part, name, art);
        let lists = self.lists_source(plan);
        let is_override = name == SECOND_JAB || SLOTS.iter().any(|slot| slot.subaction == name);
        let keyword = if is_override { "override subaction" } else { "subaction" };
        let allowance = if is_used { "" } else { "// allow(unused): nothing plays this yet\n" };
        format!("{allowance}{keyword} {name}(animation: \"{animation}\") {{\n{lists}}}\n")
    }

    /// Writes a variant of a special that shows its sprite for the air. Returns its name and its source.
    fn air_variant(
        &mut self,
        attack: &Attack,
        part: &Part,
        name: &str,
        kind: MoveKind,
    ) -> Option<(String, String)> {
        let has_other_art =
            attack.category == Category::Anywhere && attack.air_sprite != attack.sprite;
        if kind != MoveKind::Special || !has_other_art {
            return None;
        }
        let sprite = self.sprites.of_value(&attack.air_sprite)?;
        let mask = self.sprites.of_value(&attack.air_mask);
        let mask = mask.or_else(|| self.sprites.of_value(&attack.mask));
        let variant = self.move_names.claim(&format!("{name}InAir"));
        let animation = self.add_part_animation(part, &variant, &AttackArt { sprite, mask });
        let source = format!("subaction {variant}: {name}(animation: \"{animation}\") {{}}\n");
        Some((variant, source))
    }

    /// Writes the comments above an attack: where it came from, and all that was not converted.
    fn header_comments(&mut self, attack: &Attack, parts: &[Part], name: &str) -> String {
        let mut header = comment("//", &format!("{}, from {}", attack.name, attack.place.file));
        for (key, place) in &attack.unused_settings {
            self.report.add_setting(Issue::new(place, &**key));
        }
        if !attack.unused_settings.is_empty() {
            header += &comment("//", &format!("Left out: {}", list(attack.unused_settings.keys())));
        }

        let mut issues = mem::take(&mut self.issues);
        issues.extend(attack.issues.iter().cloned());
        let timed =
            Vec::from_iter(parts.iter().flat_map(|part| time_hitboxes(part, &attack.hitboxes)));
        let mut spare_calls = String::new();
        for hitbox in &attack.hitboxes {
            if timed.iter().all(|timed| timed.hitbox.number != hitbox.number) {
                let message = format!(
                    "no window creates hitbox {}, so it is left as a comment",
                    hitbox.number
                );
                issues.push(Issue::new(&hitbox.place, message));
                let options = CallOptions { id: hitbox.number as usize, ..CallOptions::default() };
                let arguments = plain_arguments(hitbox, options, &mut Vec::new());
                spare_calls += &format!("// hitbox({})\n", list(arguments.concat()));
            }
        }
        header + &self.report.add_todos(name, issues) + &spare_calls
    }
}

/// Writes what a special's action must do besides playing its subaction, if anything.
fn special_action_source(main: &WrittenAttack, air: Option<&WrittenAttack>) -> Option<String> {
    let name = &main.name;
    let mut blocks = String::new();
    if let Some(air) = air {
        blocks +=
            &format!("enter {{ if on_ground {{ play {name} }} else {{ play {} }} }}\n", air.name);
    }
    let attacks = Vec::from_iter([main].into_iter().chain(air));
    let mut passes = String::new();
    let mut landings = String::new();
    for WrittenAttack { name, air_variant, ends_on_landing, .. } in attacks {
        if let Some(variant) = air_variant {
            passes +=
                &format!("if current_subaction == {name} && !on_ground {{ pass {variant} }}\n");
            passes +=
                &format!("if current_subaction == {variant} && on_ground {{ pass {name} }}\n");
        }
        if *ends_on_landing {
            landings += &format!("if current_subaction == {name} {{ land_with_lag() }}\n");
        }
    }
    if !passes.is_empty() {
        blocks += &format!("step {{\n{passes}super()\n}}\n");
    }
    if !landings.is_empty() {
        blocks += &format!("on land {{\n{landings}}}\n");
    }
    (!blocks.is_empty()).then(|| format!("override action {name} {{\n{blocks}}}\n"))
}
