//! The picture: a match in, triangles out. Nothing here can affect play.

mod body;
mod camera;
mod canvas;
mod color;
mod font;
mod gpu;
mod hud;
mod particles;
mod scenery;
mod terrain;

use glam::{Affine2, Vec2};
use passframe_runtime::{Event, EventKind, Rect, Simulation, World};

pub(crate) use canvas::Canvas;
pub(crate) use gpu::Gpu;
pub(crate) use hud::Banner;

use camera::Camera;
use particles::Particles;

/// What the picture remembers between ticks.
pub(crate) struct Picture {
    camera: Camera,
    particles: Particles,
    /// For each port, the tick on which it was last hit.
    hit_on: Vec<u32>,
    pub(crate) shows_boxes: bool,
}

impl Picture {
    pub(crate) fn new(simulation: &Simulation, world: &World) -> Picture {
        let hit_on = vec![0; simulation.config().players.len()];
        Picture {
            camera: Camera::new(simulation, world),
            particles: Particles::default(),
            hit_on,
            shows_boxes: false,
        }
    }

    /// Takes in a tick that has just been played.
    pub(crate) fn follow(&mut self, simulation: &Simulation, world: &World, events: &[Event]) {
        self.particles.age();
        for event in events {
            match event.kind {
                EventKind::Particle { name, position, facing, .. } => {
                    self.particles.named(simulation.program().name(name), position, facing);
                }
                EventKind::Hit { position, knockback, .. } => {
                    self.particles.hit(position, knockback);
                    self.camera.shake(knockback / 40.0);
                    let victim =
                        simulation.entities(world).find(|entity| entity.handle() == event.entity);
                    victim.into_iter().for_each(|victim| self.hit_on[victim.port()] = world.tick());
                }
                EventKind::Knockout { port, position, .. } => {
                    let (edge, inward) = self.camera.edge_toward(position);
                    self.particles.knockout(edge, inward, color::player(port));
                    self.camera.shake(8.0);
                }
                EventKind::Shielded { position, .. } => self.particles.glance(position, 0x9fe3ff),
                EventKind::Clank { position, .. } => self.particles.glance(position, 0xfff1c9),
                EventKind::BlockHit { bounds, broken, .. } => {
                    self.particles.rubble(bounds.min.midpoint(bounds.max), broken);
                }
                _ => {}
            }
        }
        self.camera.follow(simulation, world);
    }

    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        simulation: &Simulation,
        world: &World,
        banner: Banner,
    ) {
        let (stage, view) = (&simulation.config().stage, self.camera.view(canvas.size()));
        scenery::backdrop(canvas, self.camera.centre());
        canvas.transform = view;
        let ground = simulation.ground(world);
        let seen =
            [Vec2::ZERO, canvas.size()].map(|corner| view.inverse().transform_point2(corner));
        terrain::draw(canvas, stage, ground, Rect::around(seen).grown(16.0));
        simulation.entities(world).for_each(|entity| body::shadow(canvas, ground, entity));
        self.particles.draw(canvas, false);
        simulation.entities(world).for_each(|entity| body::draw(canvas, entity, world.tick()));
        simulation.entities(world).for_each(|entity| body::shield(canvas, entity));
        self.particles.draw(canvas, true);
        if self.shows_boxes {
            body::boxes(canvas, simulation, world);
        }

        // The HUD is laid out on a page of fixed size, with y down, that fits in the window.
        let scale = (canvas.size() / hud::PAGE).min_element();
        canvas.transform = Affine2::from_scale(Vec2::splat(scale));
        let page = canvas.size() / scale;
        hud::markers(canvas, page, simulation, world, canvas.transform.inverse() * view);
        hud::panels(canvas, page, simulation, world, &self.hit_on);
        hud::banner(canvas, page, simulation, banner);
    }
}
