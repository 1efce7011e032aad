//! Converting a projectile hitbox to an entity, and the `spawn` that fires it.

use glam::{DVec2, dvec2};

use super::Converter;
use super::art::Animation;
use super::hitboxes::CallOptions;
use super::units::{DISTANCE_SCALE, convert_vector, ticks_per_cel};
use crate::gml::Value;
use crate::rivals::{Hitbox, Projectile};
use crate::text::{number, point, rounded, snake_case};

/// Values of `HG_PROJECTILE_WALL_BEHAVIOR` and `HG_PROJECTILE_GROUND_BEHAVIOR`.
const STOPS: i32 = 0;
const PASSES_THROUGH: i32 = 1;
const BOUNCES: i32 = 2;

/// A projectile starts at least this many art pixels above the feet, so that it does not land at once.
const LOWEST_START: f64 = 2.0;

/// Writes what a projectile does when it meets the stage or a victim, where ours would burst.
fn collision_source(projectile: &Projectile) -> String {
    let mut source = String::new();
    match (projectile.wall_behavior, projectile.ground_behavior) {
        (PASSES_THROUGH, PASSES_THROUGH) => source += "collides = false\n",
        (wall, ground) => {
            source += match ground {
                PASSES_THROUGH => "ignores_platforms = true\n",
                STOPS => "override on land {}\n",
                BOUNCES => "override on land(speed) { velocity.y = -speed.y * 0.7 }\n",
                _ => "",
            };
            source += match wall {
                PASSES_THROUGH => "override on wall {}\n",
                BOUNCES => "override on wall(speed) { turn(); velocity.x = abs(speed.x) }\n",
                _ => "",
            };
        }
    }
    if projectile.passes_through_victims {
        source += "override on hit {}\n";
    }
    let (ground, air) = projectile.friction;
    let [ground, air] = [ground, air].map(|friction| rounded(friction.abs() * DISTANCE_SCALE, 3));
    let slow = |friction: &str| format!("velocity.x = approach(velocity.x, 0, {friction})");
    if ground == air && air != "0" {
        source += &format!("on tick {{ {} }}\n", slow(&air));
    } else if ground != air {
        source += "on tick {\n";
        for (condition, friction) in [("on_ground", ground), ("!on_ground", air)] {
            if friction != "0" {
                source += &format!("if {condition} {{ {} }}\n", slow(&friction));
            }
        }
        source += "}\n";
    }
    source
}

impl Converter<'_> {
    /// Declares an entity for a projectile of a move, and returns the statement that spawns it.
    pub(super) fn spawn_source(
        &mut self,
        hitbox: &Hitbox,
        projectile: &Projectile,
        move_name: &str,
    ) -> String {
        let name = self.move_names.claim(&format!("{move_name}Shot"));
        // The entity is at the middle of its hitbox, which a mask may put away from the sprite's origin.
        let mut own_hitbox = hitbox.clone();
        own_hitbox.center = DVec2::ZERO;
        let mut middle = DVec2::ZERO;
        if let Some(mask) = self.sprites.of_value(&projectile.mask)
            && let Some(cel) = mask.sheet.frames.iter().find(|cel| !cel.is_clear())
        {
            own_hitbox.size = cel.image.size.as_dvec2();
            let origin = mask.origin_or_middle();
            middle = cel.offset.as_dvec2() + own_hitbox.size / 2.0 - origin;
        }
        let offset = convert_vector(hitbox.center + middle);
        let raised = (LOWEST_START - offset.y).max(0.0);
        let is_on_floor = offset.y >= 0.0 && raised > 0.0;
        let offset = if is_on_floor { offset + dvec2(0.0, raised) } else { offset };

        let mut source = format!("entity {name}: Projectile {{\n");
        let mut fly_header = String::new();
        if let Some(animation) = self.projectile_animation(projectile, &name, middle) {
            source += &format!("rig = {}\n", self.fighter);
            fly_header = format!("(animation: \"{animation}\", looping: true)");
        }
        source += &format!("velocity = {}\n", point(convert_vector(projectile.velocity)));
        if projectile.gravity != 0.0 {
            source += &format!("gravity = {}\n", rounded(projectile.gravity * DISTANCE_SCALE, 3));
        }
        source += &format!("lifetime = {}\n", hitbox.lifetime);
        if matches!(&projectile.sprite, Value::Asset(asset) if asset.contains("empty")) {
            source += "hidden = true\n";
        }
        source += &collision_source(projectile);
        let call = self.hitbox_source(&own_hitbox, CallOptions::default());
        source +=
            &format!("\noverride subaction Fly{fly_header} {{\nmain {{\n{call}\n}}\n}}\n}}\n");
        self.entities.push(source);
        format!("spawn({name}, offset: {})", point(offset))
    }

    /// Adds a projectile's art to the fighter's rig, so that it wears the costume too. `middle` is the
    /// point to centre it on, from its origin. Returns the animation's name.
    fn projectile_animation(
        &mut self,
        projectile: &Projectile,
        name: &str,
        middle: DVec2,
    ) -> Option<String> {
        let sprite = self.sprites.of_value(&projectile.sprite)?;
        let name = self.animation_names.claim(&snake_case(name));
        let origin = sprite.origin_or_middle() + middle;
        let mut animation = Animation { origin, ..Animation::new(&name, sprite) };
        if projectile.pictures_per_frame > 0.0 {
            animation.ticks = vec![ticks_per_cel(projectile.pictures_per_frame)];
        } else {
            animation.pictures.truncate(1);
        }
        // Rivals never doubles a projectile's art, even for a character with small sprites.
        if self.art.scale() != DISTANCE_SCALE {
            animation.arguments.push(format!("scale: {}", number(DISTANCE_SCALE)));
        }
        animation.arguments.extend(["looping: true".into(), "hurtboxes: 0".into()]);
        self.art.add_animation(animation);
        Some(name)
    }
}
