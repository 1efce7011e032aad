//! Reading a world from outside: for drawing it, and for tests.

use glam::{Affine2, Vec2};

use crate::builtins::fields::*;
use crate::bytecode::{DocTopic, NodeState, Type, Word, tree_state_variable};
use crate::hitbox::{Hitbox, set_bits};
use crate::joints::{self, Joint};
use crate::pathfinding::{PathFollower, PathSegment};
use crate::program::{Class, Subaction, SubactionIndex};
use crate::rig::{Animation, Appearance, Pose, Rig};
use crate::simulation::Setup;
use crate::terrain::TerrainView;
use crate::world::{Entity, ParticipantState};
use crate::{Handle, Input, Kind, PlayerConfig, Rect, Score, Simulation, Symbol, World, movement};

/// All points within `radius` of a segment on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capsule {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

/// A live entity.
#[derive(Clone, Copy)]
pub struct EntityView<'a> {
    setup: &'a Setup,
    world: &'a World,
    slot: usize,
}

impl Simulation {
    /// Every live entity: each fighter, followed by what its player has spawned.
    pub fn entities<'a>(&'a self, world: &'a World) -> impl Iterator<Item = EntityView<'a>> {
        let present = (0..world.entities.len()).filter(|&slot| world.entities[slot].present);
        present.map(|slot| EntityView::new(&self.setup, world, slot))
    }

    /// A player's fighter, unless it is out of the match.
    pub fn fighter<'a>(&'a self, world: &'a World, port: usize) -> Option<EntityView<'a>> {
        let slot = self.setup.seat(port)?.fighter_slot;
        world.entities[slot].present.then(|| EntityView::new(&self.setup, world, slot))
    }

    fn player<'a>(&self, world: &'a World, port: usize) -> Option<&'a ParticipantState> {
        self.setup
            .participants
            .iter()
            .zip(&world.participants)
            .find(|(seat, _)| seat.port == port)
            .map(|found| found.1)
    }

    /// In a match with no limit on them, a player who is still in it has 1.
    pub fn stocks(&self, world: &World, port: usize) -> u8 {
        self.player(world, port).map_or(0, |player| player.stocks)
    }

    pub fn score(&self, world: &World, port: usize) -> Score {
        self.player(world, port).map(|player| player.score).unwrap_or_default()
    }

    /// What a player held on the last tick.
    pub fn input(&self, world: &World, port: usize) -> Input {
        self.player(world, port).map(|player| player.controller.input).unwrap_or_default()
    }

    /// Whether two ports are on one side. A player is their own ally.
    pub fn are_allies(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|port| self.setup.seat(port).map(|seat| seat.team));
        a == b
    }

    /// The hitboxes that took part in the last step's hit test.
    pub fn tested_hitboxes(&self) -> impl Iterator<Item = Capsule> {
        let strikes = self.combat.strikes.iter();
        strikes.map(|strike| Capsule {
            from: strike.from.unwrap_or(strike.centre),
            to: strike.centre,
            radius: strike.hitbox.radius,
        })
    }

    /// The stage as it is in a world, with what has moved and what has broken.
    #[doc(hidden)]
    pub fn terrain<'a>(&'a self, world: &'a World) -> TerrainView<'a> {
        self.setup.terrain.at_tick(world.tick, &world.blocks)
    }
}

impl<'a> EntityView<'a> {
    pub(crate) fn new(setup: &'a Setup, world: &'a World, slot: usize) -> EntityView<'a> {
        EntityView { setup, world, slot }
    }

    fn entity(&self) -> &'a Entity {
        &self.world.entities[self.slot]
    }

    fn class(&self) -> &'a Class {
        self.setup.program.class(self.kind())
    }

    pub(crate) fn memory(&self) -> &'a [Word] {
        &self.world.memory[self.setup.slot_layouts[self.slot].memory.clone()]
    }

    fn playing(&self) -> Option<&'a Subaction> {
        self.entity().timeline.subaction.map(|index| &self.class().subactions[usize::from(index)])
    }

    pub fn handle(&self) -> Handle {
        self.world.handle(self.slot)
    }

    pub fn kind(&self) -> Kind {
        self.world.slots[self.slot].kind
    }

    /// The port of the player that it fights for.
    pub fn port(&self) -> usize {
        self.setup.participants[usize::from(self.entity().side)].port
    }

    /// None if it fights for a level, whose port is the one after the players'.
    pub fn player(&self) -> Option<&'a PlayerConfig> {
        self.setup.config.players.get(self.port())
    }

    /// Its own speed, apart from any launch, in pixels a tick to the right and up.
    pub fn velocity(&self) -> Vec2 {
        flip_by_facing(self.memory(), VELOCITY.get(self.memory()))
    }

    /// A variable or a flag, if it has one of this name that is a number or a `bool`.
    pub fn number(&self, name: &str) -> Option<f32> {
        let (ty, place) = self.setup.program.find_variable(Some(self.kind()), name)?;
        match (ty, &self.memory()[place]) {
            (Type::Int | Type::Bool, &[word]) => Some(word.cast_signed() as f32),
            (Type::Float, &[word]) => Some(f32::from_bits(word)),
            _ => None,
        }
    }

    /// Where its feet are on the stage.
    pub fn position(&self) -> Vec2 {
        POSITION.get(self.memory())
    }

    /// The box that meets the stage.
    pub fn bounds(&self) -> Rect {
        movement::bounds(self.memory())
    }

    /// 1 for right, and -1 for left.
    pub fn facing(&self) -> f32 {
        FACING.get(self.memory())
    }

    pub fn on_ground(&self) -> bool {
        ON_GROUND.get(self.memory())
    }

    pub fn percent(&self) -> f32 {
        PERCENT.get(self.memory())
    }

    pub fn hidden(&self) -> bool {
        HIDDEN.get(self.memory())
    }

    pub fn intangible(&self) -> bool {
        INTANGIBLE.get(self.memory()) || INTANGIBLE_TICKS.get(self.memory()) > 0
    }

    /// The circle that takes hits in its place, while it has one.
    pub fn shield(&self) -> Option<Capsule> {
        let (centre, radius) = (self.bounds().centre(), SHIELD_RADIUS.get(self.memory()));
        let centre = centre - Vec2::Y * self.entity().ground_contact.sink;
        (radius > 0.0).then_some(Capsule { from: centre, to: centre, radius })
    }

    /// Ticks of hitlag still to come.
    pub fn hitlag(&self) -> u32 {
        self.entity().hitlag.into()
    }

    /// Its speed from knockback, in pixels a tick to the right and up.
    pub fn launch(&self) -> Vec2 {
        flip_by_facing(self.memory(), LAUNCH.get(self.memory()))
    }

    pub fn action(&self) -> Option<&'a str> {
        let action = &self.class().actions[usize::from(self.entity().action?)];
        Some(self.setup.program.move_name(action.value))
    }

    pub fn subaction(&self) -> Option<&'a str> {
        self.playing().map(|subaction| self.setup.program.move_name(subaction.value))
    }

    /// The frame that its subaction is on, or 0 with none.
    pub fn frame(&self) -> u32 {
        self.playing().map_or(0, |subaction| self.entity().timeline.frame(subaction))
    }

    pub fn done(&self) -> bool {
        self.entity().timeline.done
    }

    /// Those that can be hit now.
    pub fn hurtboxes(&self) -> impl Iterator<Item = Capsule> + use<'a> {
        let (pose, bones, scale) = (self.pose(), self.rig().bones.iter().enumerate(), self.scale());
        let left_out =
            if self.intangible() { u64::MAX } else { INTANGIBLE_BONES.get(self.memory()) };
        bones.filter(move |(index, _)| left_out >> index & 1 == 0).flat_map(move |(index, bone)| {
            let transform = pose.bone(index);
            bone.hurtboxes.iter().map(move |hurtbox| Capsule {
                from: transform.transform_point2(hurtbox.from),
                to: transform.transform_point2(hurtbox.to),
                radius: hurtbox.radius * scale,
            })
        })
    }

    /// The offset and damage of each open hitbox.
    #[doc(hidden)]
    pub fn open_hitboxes(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let open = set_bits(self.entity().hitboxes.open).map(|place| self.hitbox(place));
        open.map(|hitbox| (hitbox.offset, hitbox.damage))
    }

    /// Each open hitbox: its id, the space of its bone, and its offset and radius there.
    #[doc(hidden)]
    pub fn placed_hitboxes(&self) -> impl Iterator<Item = (i32, Affine2, Vec2, f32)> {
        let (pose, open) = (self.pose(), set_bits(self.entity().hitboxes.open));
        open.map(|place| self.hitbox(place)).map(move |hitbox| {
            let space = pose.bone(self.rig().bone_index(hitbox.bone).unwrap_or(0));
            (hitbox.id, space, hitbox.offset, hitbox.radius)
        })
    }

    #[doc(hidden)]
    pub fn rig(&self) -> &'a Rig {
        &self.setup.program.rigs[self.class().rig]
    }

    #[doc(hidden)]
    pub fn pose(&self) -> Pose {
        self.pose_in(self.entity().timeline.subaction, self.fractional_frame())
    }

    /// Its frame, with the fraction of the way to the next.
    #[doc(hidden)]
    pub fn fractional_frame(&self) -> f32 {
        self.playing().map_or(1.0, |subaction| self.entity().timeline.fractional_frame(subaction))
    }

    /// As it would be where it is now, at another moment of its subaction.
    #[doc(hidden)]
    pub fn pose_at(&self, moment: f32) -> Pose {
        self.pose_in(self.entity().timeline.subaction, moment)
    }

    #[doc(hidden)]
    pub fn appearance(&self) -> Appearance {
        Appearance::new(
            self.rig(),
            self.animation(self.entity().timeline.subaction),
            self.fractional_frame(),
        )
    }

    #[doc(hidden)]
    pub fn looping_sound(&self) -> Option<Symbol> {
        LOOPING_SOUND.get(self.memory()).checked_sub(1).map(Symbol)
    }

    pub(crate) fn scale(&self) -> f32 {
        self.world.optional.joints.get(self.slot).map_or(1.0, Joint::size)
    }

    /// The entity whose bone carries it.
    pub fn parent(&self) -> Option<EntityView<'a>> {
        joints::line(self.world, self.slot).nth(1).map(|slot| EntityView { slot, ..*self })
    }

    /// Its skeleton's root, and its layer and depth within that. It is drawn in this order.
    #[doc(hidden)]
    pub fn draw_order(&self) -> (usize, i32, usize) {
        let line = || joints::line(self.world, self.slot);
        let layers =
            line().filter_map(|slot| self.world.optional.joints.get(slot)).map(|joint| joint.layer);
        (line().last().unwrap_or(self.slot), layers.sum(), line().count())
    }

    /// What is left of the way that it is following.
    #[doc(hidden)]
    pub fn path(&self) -> impl Iterator<Item = &'a PathSegment> + use<'a> {
        let trip = self.setup.slot_layouts[self.slot]
            .path_follower
            .map(|index| &self.world.optional.path_followers[index]);
        trip.filter(|trip| trip.asked == self.world.tick).into_iter().flat_map(PathFollower::ahead)
    }

    /// Each node of the behaviour tree that it is running: a line of its outline, and its state.
    #[doc(hidden)]
    pub fn tree_nodes(&self) -> Option<impl Iterator<Item = (&'a str, NodeState)> + use<'a>> {
        let (program, action) = (&self.setup.program, self.action()?);
        let mut line =
            std::iter::successors(Some(self.class()), |class| Some(program.class(class.base?)));
        let (class, outline) = line.find_map(|class| {
            Some((
                class,
                class
                    .docs
                    .iter()
                    .find(|doc| matches!(&doc.0, DocTopic::Tree(name) if name == action))?
                    .1
                    .as_deref()?,
            ))
        })?;
        let (_, place) =
            program.find_variable(Some(self.kind()), &tree_state_variable(&class.name, action))?;
        let states =
            [NodeState::Waiting, NodeState::Running, NodeState::Succeeded, NodeState::Failed];
        Some(outline.lines().zip(
            self.memory()[place].iter().map(move |&word| states[word as usize % states.len()]),
        ))
    }

    fn animation(&self, subaction: Option<SubactionIndex>) -> Option<&'a Animation> {
        Some(&self.rig().animations[self.class().subactions[usize::from(subaction?)].animation?])
    }

    pub(crate) fn pose_in(&self, subaction: Option<SubactionIndex>, frame: f32) -> Pose {
        let (footing, mirror) = (self.entity().ground_contact, Vec2::new(self.facing(), 1.0));
        let feet = self.position() - Vec2::Y * footing.sink;
        let placement =
            Affine2::from_scale_angle_translation(mirror, footing.tilt.to_radians(), feet);
        let placement = self
            .world
            .optional
            .joints
            .get(self.slot)
            .map_or(placement, |joint| joint.place(placement));
        Pose::new(self.rig(), self.animation(subaction), frame, placement)
    }

    pub(crate) fn hitbox(&self, place: usize) -> Hitbox {
        self.world.hitboxes[self.setup.slot_layouts[self.slot].hitboxes.start + place].unpack()
    }

    /// Where a place on a bone is on the stage. A bone that this rig lacks counts as the root.
    pub(crate) fn point(&self, pose: &Pose, bone: Symbol, offset: Vec2) -> Vec2 {
        pose.bone(self.rig().bone_index(bone).unwrap_or(0)).transform_point2(offset)
    }
}
