//! Read-only access to the players and entities of a world, for drawing, CPU players and tests.
//!
//! A *port* is a player's index in [`MatchConfig::players`](crate::MatchConfig::players).

use glam::{Affine2, Vec2};

use crate::builtins::fields::{
    FACING, HIDDEN, INTANGIBLE, INTANGIBLE_BONES, INTANGIBLE_TICKS, LAUNCH, LOOPING_SOUND,
    ON_GROUND, PERCENT, POSITION, REVERSES_INPUT, SHIELD_RADIUS, VELOCITY, flip_by_facing,
};
use crate::bytecode::{DocTopic, NodeState, Type, Word, tree_state_variable};
use crate::collision::Shape;
use crate::hitbox::{Hitbox, HitboxShape, set_bits};
use crate::joints::{self, Joint};
use crate::pathfinding::PathSegment;
use crate::program::{Class, Subaction, SubactionIndex};
use crate::rig::{Animation, Appearance, Pose, Rig};
use crate::simulation::Setup;
use crate::terrain::TerrainView;
use crate::well_known::{AIM_AGE, IS_TUMBLING};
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

impl Capsule {
    pub(crate) fn circle(centre: Vec2, radius: f32) -> Capsule {
        Capsule { from: centre, to: centre, radius }
    }
}

/// All that one hitbox covered on the stage in a hit test.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct SweptHitbox {
    pub shape: Shape,
    pub is_wind: bool,
}

/// An open hitbox, on its bone.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct PlacedHitbox {
    pub id: i32,
    /// The transform from the bone's space, which the other fields are in, to the stage's.
    pub bone_to_stage: Affine2,
    pub offset: Vec2,
    pub radius: f32,
    pub shape: HitboxShape,
}

/// A read-only view of a live entity.
#[derive(Clone, Copy)]
pub struct EntityView<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) world: &'a World,
    slot: usize,
}

impl Simulation {
    /// Lists every live entity: each fighter, followed by what its player has spawned.
    pub fn entities<'a>(&'a self, world: &'a World) -> impl Iterator<Item = EntityView<'a>> {
        world.active_slots().map(|slot| EntityView::new(&self.setup, world, slot))
    }

    /// Returns a player's fighter, unless the fighter is out of the match.
    pub fn fighter<'a>(&'a self, world: &'a World, port: usize) -> Option<EntityView<'a>> {
        let slot = self.setup.player_at_port(port)?.fighter_slot;
        world.entities[slot].active.then(|| EntityView::new(&self.setup, world, slot))
    }

    fn participant_state<'a>(&self, world: &'a World, port: usize) -> Option<&'a ParticipantState> {
        let index = self.setup.participants.iter().position(|other| other.port == port)?;
        world.participants.get(index)
    }

    /// Returns a player's stocks. With no limit on stocks, a player who is still in the match has 1.
    pub fn stocks(&self, world: &World, port: usize) -> u8 {
        self.participant_state(world, port).map_or(0, |player| player.stocks)
    }

    pub fn score(&self, world: &World, port: usize) -> Score {
        self.participant_state(world, port).map(|player| player.score).unwrap_or_default()
    }

    /// Returns the input that a player held on the last tick.
    pub fn input(&self, world: &World, port: usize) -> Input {
        let player = self.participant_state(world, port);
        player.map(|player| player.controller.input).unwrap_or_default()
    }

    /// Returns the port of the player whose moveset an entity is from, even if the entity has changed
    /// sides or is gone. A level's port is the one after the players'.
    #[doc(hidden)]
    pub fn port_of_maker(&self, entity: Handle) -> usize {
        let slot = entity.next_slot().saturating_sub(1);
        self.setup.participants[self.setup.player_of_slot(slot)].port
    }

    /// Whether two ports are on one team. A player is their own ally.
    pub fn are_allies(&self, a: usize, b: usize) -> bool {
        let team = |port| self.setup.player_at_port(port).map(|player| player.team);
        team(a) == team(b)
    }

    /// Lists the hitboxes that took part in the last step's hit test. A circle gives the capsule that
    /// it swept. A capsule gives itself, and a box gives the longest capsule that fits inside it.
    pub fn tested_hitboxes(&self) -> impl Iterator<Item = Capsule> {
        self.combat.attacks.iter().map(|attack| {
            let centre = attack.centre;
            let radius = attack.hitbox.radius;
            let [a, b] = attack.half_axes;
            match attack.hitbox.shape {
                HitboxShape::Circle => {
                    Capsule { from: attack.previous_centre.unwrap_or(centre), to: centre, radius }
                }
                HitboxShape::Capsule(_) => Capsule { from: centre - a, to: centre + a, radius },
                HitboxShape::Box(_) => {
                    let radius = a.length().min(b.length());
                    let longer = if a.length() >= b.length() { a } else { b };
                    let half_length = longer.move_towards(Vec2::ZERO, radius);
                    Capsule { from: centre - half_length, to: centre + half_length, radius }
                }
            }
        })
    }

    /// Lists the exact shape that each hitbox swept in the last step's hit test.
    #[doc(hidden)]
    pub fn swept_hitboxes(&self) -> impl Iterator<Item = SweptHitbox> {
        self.combat
            .attacks
            .iter()
            .map(|attack| SweptHitbox { shape: attack.shape(), is_wind: attack.hitbox.wind })
    }

    /// Returns the terrain as it is in a world, with its moving pieces and broken blocks.
    #[doc(hidden)]
    pub fn terrain<'a>(&'a self, world: &'a World) -> TerrainView<'a> {
        self.setup.terrain.at_tick(world.tick, &world.blocks).with(&world.solids)
    }
}

impl<'a> EntityView<'a> {
    pub(crate) fn new(setup: &'a Setup, world: &'a World, slot: usize) -> EntityView<'a> {
        EntityView { setup, world, slot }
    }

    pub(crate) fn entity(&self) -> &'a Entity {
        &self.world.entities[self.slot]
    }

    pub(crate) fn class(&self) -> &'a Class {
        self.setup.program.class(self.kind())
    }

    fn joint(&self) -> Option<&'a Joint> {
        self.world.optional.joints.get(self.slot)
    }

    pub(crate) fn memory(&self) -> &'a [Word] {
        &self.world.memory[self.setup.memory_range(self.slot)]
    }

    pub(crate) fn current_subaction(&self) -> Option<&'a Subaction> {
        let index = self.entity().timeline.subaction?;
        Some(&self.class().subactions[usize::from(index)])
    }

    pub fn handle(&self) -> Handle {
        self.world.handle(self.slot)
    }

    pub fn kind(&self) -> Kind {
        self.world.slots[self.slot].kind
    }

    /// Returns the port of the player that the entity fights for.
    pub fn port(&self) -> usize {
        self.setup.participants[usize::from(self.entity().side)].port
    }

    /// Returns the player that the entity fights for, or `None` if it fights for a level. A level's
    /// port is the one after the players'.
    pub fn player(&self) -> Option<&'a PlayerConfig> {
        self.setup.config.players.get(self.port())
    }

    /// Returns the entity's own velocity, without any launch, in pixels a tick to the right and up.
    pub fn velocity(&self) -> Vec2 {
        flip_by_facing(self.memory(), VELOCITY.get(self.memory()))
    }

    /// Reads a variable or a flag by name, if the entity has one that is a number or a `bool`.
    pub fn number(&self, name: &str) -> Option<f32> {
        let (ty, addresses) = self.setup.program.find_variable(Some(self.kind()), name)?;
        match (ty, &self.memory()[addresses]) {
            (Type::Int | Type::Bool, &[word]) => Some(word.cast_signed() as f32),
            (Type::Float, &[word]) => Some(f32::from_bits(word)),
            _ => None,
        }
    }

    /// Whether the entity is a fighter who must tech, or be knocked down on landing.
    #[doc(hidden)]
    pub fn is_tumbling(&self) -> bool {
        self.number(IS_TUMBLING).is_some_and(|value| value > 0.0)
    }

    /// Whether the entity is a fighter whose move is so new that a direction would still change it.
    #[doc(hidden)]
    pub fn is_aiming(&self) -> bool {
        self.number(AIM_AGE).is_some_and(|age| age >= 0.0)
    }

    /// Returns the words of all of the entity's variables and flags, and of its action's.
    #[doc(hidden)]
    pub fn variable_words(&self) -> &'a [Word] {
        &self.memory()[..self.class().layout.flag_setters]
    }

    /// Returns the words of the variables and flags that a moveset declares, and not the library.
    #[doc(hidden)]
    pub fn moveset_variable_words(&self) -> &'a [Word] {
        let program = &self.setup.program;
        let mut classes = program.kind_and_bases(Some(self.kind())).map(|kind| program.class(kind));
        let library_base = classes.find(|class| class.package.is_none());
        let start = library_base.map_or(0, |class| class.initial_fields.len());
        &self.memory()[start..self.class().initial_fields.len()]
    }

    /// Returns the index of the running action, in the order of [`Program::action_names`](crate::Program::action_names).
    #[doc(hidden)]
    pub fn action_index(&self) -> Option<u16> {
        self.entity().action
    }

    /// Returns the index of the subaction that is playing, in the order of
    /// [`Program::subaction_names`](crate::Program::subaction_names).
    #[doc(hidden)]
    pub fn subaction_index(&self) -> Option<u16> {
        self.entity().timeline.subaction
    }

    /// Returns the entity that has grabbed this one.
    #[doc(hidden)]
    pub fn held_by(&self) -> Option<Handle> {
        self.entity().is_held().then_some(self.entity().held_by)
    }

    /// Returns where the entity's feet are on the stage.
    pub fn position(&self) -> Vec2 {
        POSITION.get(self.memory())
    }

    /// Returns the box that collides with the terrain.
    pub fn bounds(&self) -> Rect {
        movement::bounds(self.memory())
    }

    /// Returns 1 if the entity faces right, and -1 if it faces left.
    pub fn facing(&self) -> f32 {
        FACING.get(self.memory())
    }

    pub fn on_ground(&self) -> bool {
        ON_GROUND.get(self.memory())
    }

    /// Returns the damage that the entity has taken.
    pub fn percent(&self) -> f32 {
        PERCENT.get(self.memory())
    }

    pub fn hidden(&self) -> bool {
        HIDDEN.get(self.memory())
    }

    /// Whether hitboxes pass through the entity.
    pub fn intangible(&self) -> bool {
        INTANGIBLE.get(self.memory()) || INTANGIBLE_TICKS.get(self.memory()) > 0
    }

    /// Returns the circle that takes hits in the entity's place, while its shield is up.
    pub fn shield(&self) -> Option<Capsule> {
        let centre = self.bounds().centre() - Vec2::Y * self.entity().ground_contact.sink;
        let radius = SHIELD_RADIUS.get(self.memory());
        (radius > 0.0).then_some(Capsule::circle(centre, radius))
    }

    /// Returns the ticks of hitlag still to come.
    pub fn hitlag(&self) -> u32 {
        self.entity().hitlag.into()
    }

    /// Whether the player's left and right are swapped for this entity.
    pub fn has_reversed_input(&self) -> bool {
        REVERSES_INPUT.get(self.memory())
    }

    /// Whether another entity's `freeze` holds this one still.
    pub fn is_frozen(&self) -> bool {
        self.entity().freeze_ticks > 0
    }

    /// Returns the entity's velocity from knockback, in pixels a tick to the right and up.
    pub fn launch(&self) -> Vec2 {
        flip_by_facing(self.memory(), LAUNCH.get(self.memory()))
    }

    /// Returns the name of the running action.
    pub fn action(&self) -> Option<&'a str> {
        let action = &self.class().actions[usize::from(self.entity().action?)];
        Some(self.setup.program.move_name(action.value))
    }

    /// Returns the name of the subaction that is playing.
    pub fn subaction(&self) -> Option<&'a str> {
        self.current_subaction().map(|subaction| self.setup.program.move_name(subaction.value))
    }

    /// Returns the frame that the subaction is on, or 0 if none is playing.
    pub fn frame(&self) -> u32 {
        self.current_subaction().map_or(0, |subaction| self.entity().timeline.frame(subaction))
    }

    /// Whether the subaction has played to its end.
    pub fn done(&self) -> bool {
        self.entity().timeline.done
    }

    /// Lists the hurtboxes that can be hit on this tick.
    pub fn hurtboxes(&self) -> impl Iterator<Item = Capsule> + use<'a> {
        self.hurtboxes_except(self.intangible_bones())
    }

    /// Lists every hurtbox, even those that are intangible on this tick.
    pub fn all_hurtboxes(&self) -> impl Iterator<Item = Capsule> + use<'a> {
        self.hurtboxes_except(0)
    }

    /// Returns a mask with a bit for each bone that hitboxes pass through.
    pub(crate) fn intangible_bones(&self) -> u64 {
        if self.intangible() { u64::MAX } else { INTANGIBLE_BONES.get(self.memory()) }
    }

    /// Lists the hurtboxes of the bones that have no bit in a mask.
    pub(crate) fn hurtboxes_except(
        &self,
        intangible_bones: u64,
    ) -> impl Iterator<Item = Capsule> + use<'a> {
        let pose = self.pose();
        let scale = self.scale();
        let rig = self.rig();
        let animation = self.animation(self.entity().timeline.subaction);
        let frame = self.fractional_frame();
        let tangible_bones =
            (0..rig.bones.len()).filter(move |index| intangible_bones >> index & 1 == 0);
        tangible_bones.flat_map(move |index| {
            let transform = pose.bone(index);
            rig.hurtboxes(index, animation, frame).map(move |hurtbox| Capsule {
                from: transform.transform_point2(hurtbox.from),
                to: transform.transform_point2(hurtbox.to),
                radius: hurtbox.radius * scale,
            })
        })
    }

    /// Lists the open hitboxes.
    pub(crate) fn hitboxes(&self) -> impl Iterator<Item = Hitbox> {
        let first = self.setup.slot_layouts[self.slot].hitboxes.start;
        let open_indices = set_bits(self.entity().hitboxes.open);
        open_indices.map(move |index| {
            let addresses = self.class().layout.hitbox_argument_addresses(index);
            let stored = &self.world.hitboxes[first + index];
            stored.parameters(&self.setup.program, &self.memory()[addresses])
        })
    }

    /// Lists the offset from its bone and the damage of each open hitbox.
    #[doc(hidden)]
    pub fn open_hitboxes(&self) -> impl Iterator<Item = (Vec2, f32)> {
        self.hitboxes().map(|hitbox| (hitbox.offset, hitbox.damage))
    }

    #[doc(hidden)]
    pub fn placed_hitboxes(&self) -> impl Iterator<Item = PlacedHitbox> {
        let pose = self.pose();
        self.hitboxes().map(move |hitbox| PlacedHitbox {
            id: hitbox.id,
            bone_to_stage: self.bone_transform(&pose, hitbox.bone),
            offset: hitbox.offset,
            radius: hitbox.radius,
            shape: hitbox.shape,
        })
    }

    #[doc(hidden)]
    pub fn rig(&self) -> &'a Rig {
        &self.setup.program.rigs[self.class().rig]
    }

    #[doc(hidden)]
    pub fn pose(&self) -> Pose {
        self.pose_at(self.fractional_frame())
    }

    /// Returns the subaction's frame, with the fraction of the way to the next frame.
    #[doc(hidden)]
    pub fn fractional_frame(&self) -> f32 {
        let timeline = &self.entity().timeline;
        self.current_subaction().map_or(1.0, |subaction| timeline.fractional_frame(subaction))
    }

    /// Returns the pose on another frame of the current subaction, at the entity's current position.
    #[doc(hidden)]
    pub fn pose_at(&self, frame: f32) -> Pose {
        self.pose_in(self.entity().timeline.subaction, frame)
    }

    #[doc(hidden)]
    pub fn appearance(&self) -> Appearance {
        let animation = self.animation(self.entity().timeline.subaction);
        Appearance::new(self.rig(), animation, self.fractional_frame())
    }

    #[doc(hidden)]
    pub fn looping_sound(&self) -> Option<Symbol> {
        // The field holds the sound's symbol plus 1, or 0 for silence.
        LOOPING_SOUND.get(self.memory()).checked_sub(1).map(Symbol)
    }

    /// Returns the factor by which the entity's joint scales its hitboxes and hurtboxes.
    pub(crate) fn scale(&self) -> f32 {
        self.joint().map_or(1.0, Joint::total_scale)
    }

    /// Returns the entity whose bone carries this one.
    pub fn parent(&self) -> Option<EntityView<'a>> {
        // The ancestry starts with the entity itself.
        let slot = joints::ancestry(self.world, self.slot).nth(1)?;
        Some(EntityView { slot, ..*self })
    }

    /// Returns the key by which entities are sorted for drawing: the slot of the topmost ancestor,
    /// the sum of the layers down from there, and the depth in that hierarchy.
    #[doc(hidden)]
    pub fn draw_order(&self) -> (usize, i32, usize) {
        let mut root = self.slot;
        let mut layer = 0;
        let mut depth = 0;
        for slot in joints::ancestry(self.world, self.slot) {
            root = slot;
            layer += self.world.optional.joints.get(slot).map_or(0, |joint| joint.layer);
            depth += 1;
        }
        (root, layer, depth)
    }

    /// Lists what is left of the entity's path, if the entity followed one on the last tick.
    #[doc(hidden)]
    pub fn path(&self) -> impl Iterator<Item = &'a PathSegment> + use<'a> {
        let index = self.setup.slot_layouts[self.slot].path_follower;
        let reversed = match index.map(|index| &self.world.optional.path_followers[index]) {
            Some(follower) if follower.request_tick == self.world.tick => follower.reversed_path(),
            _ => &[],
        };
        reversed.iter().rev()
    }

    /// Lists the nodes of the running behaviour tree, each as its line of the outline and its state.
    #[doc(hidden)]
    pub fn tree_nodes(&self) -> Option<impl Iterator<Item = (&'a str, NodeState)> + use<'a>> {
        /// A node's word in the tree's state variable is an index into this table.
        const STATES: [NodeState; 4] =
            [NodeState::Waiting, NodeState::Running, NodeState::Succeeded, NodeState::Failed];

        let program = &self.setup.program;
        let action = self.action()?;
        let mut classes =
            std::iter::successors(Some(self.class()), |class| Some(program.class(class.base?)));
        let (class, outline) =
            classes.find_map(|class| Some((class, tree_outline(class, action)?)))?;
        let variable = tree_state_variable(&class.name, action);
        let (_, addresses) = program.find_variable(Some(self.kind()), &variable)?;
        let words = self.memory()[addresses].iter();
        Some(outline.lines().zip(words.map(|&word| STATES[word as usize % STATES.len()])))
    }

    fn animation(&self, subaction: Option<SubactionIndex>) -> Option<&'a Animation> {
        let index = self.class().subactions[usize::from(subaction?)].animation?;
        Some(&self.rig().animations[index])
    }

    /// Returns the pose on any frame of any subaction, at the entity's current position.
    pub(crate) fn pose_in(&self, subaction: Option<SubactionIndex>, frame: f32) -> Pose {
        let contact = self.entity().ground_contact;
        let flip = Vec2::new(self.facing(), 1.0);
        let feet = self.position() - Vec2::Y * contact.sink;
        let mut standing =
            Affine2::from_scale_angle_translation(flip, contact.tilt.to_radians(), feet);
        if contact.lean != 0.0 {
            let middle = Vec2::Y * self.bounds().size().y / 2.0;
            standing *= Affine2::from_angle_translation(contact.lean.to_radians(), middle);
            standing *= Affine2::from_translation(-middle);
        }
        let transform = self.joint().map_or(standing, |joint| joint.stage_transform(standing));
        Pose::new(self.rig(), self.animation(subaction), frame, transform)
    }

    /// Returns a bone's transform in one of this entity's poses. A bone that the entity's rig lacks
    /// counts as the root.
    pub(crate) fn bone_transform(&self, pose: &Pose, bone: Symbol) -> Affine2 {
        pose.bone(self.rig().bone_index(bone).unwrap_or(0))
    }
}

/// Returns the outline of the behaviour tree that `class` itself declares for an action.
fn tree_outline<'a>(class: &'a Class, action: &str) -> Option<&'a str> {
    let is_the_tree = |topic: &DocTopic| matches!(topic, DocTopic::Tree(name) if name == action);
    let (_, outline) = class.docs.iter().find(|(topic, _)| is_the_tree(topic))?;
    outline.as_deref()
}
