//! Tracks which colour grade the scene is seen through, and cross-fades from one grade to the next.
//! A grade is a lookup table (LUT), and a grade of `None` leaves the colours alone.

use std::sync::Arc;

use passframe_media::Lut;

use crate::art::LUT_STEPS;

/// How long the scene takes to fade to a new base grade.
const BASE_CHANGE_FADE_TICKS: f32 = 90.0;

#[derive(Clone)]
pub(super) struct Grading {
    /// The grade that the scene returns to after each transition. It is usually the stage's.
    base: Option<Arc<Lut>>,
    transition: Option<Transition>,
    /// The grade to show on this tick.
    current: Option<Arc<Lut>>,
}

/// A temporary grade, which fades in, holds, and then fades out to the base grade.
#[derive(Clone)]
struct Transition {
    from: Arc<Lut>,
    to: Arc<Lut>,
    hold_ticks: f32,
    /// The length of the fade in, and also of the fade out.
    fade_ticks: f32,
    elapsed_ticks: f32,
}

impl Grading {
    pub(super) fn new(base: Option<Arc<Lut>>) -> Grading {
        Grading { current: base.clone(), base, transition: None }
    }

    pub(super) fn current(&self) -> Option<Arc<Lut>> {
        self.current.clone()
    }

    pub(super) fn current_or_neutral(&self) -> Arc<Lut> {
        or_neutral(&self.current)
    }

    /// Shows a temporary grade. The fade starts from the current colours, even in the middle of
    /// another transition.
    pub(super) fn start_transition(&mut self, to: Arc<Lut>, hold_ticks: f32, fade_ticks: f32) {
        let from = self.current_or_neutral();
        self.transition = Some(Transition { from, to, hold_ticks, fade_ticks, elapsed_ticks: 0.0 });
    }

    /// Fades to another base grade, unless that is the base grade already.
    pub(super) fn set_base(&mut self, base: Option<Arc<Lut>>) {
        if base.as_ref().map(Arc::as_ptr) != self.base.as_ref().map(Arc::as_ptr) {
            // The transition's fade out is to the same grade, so it needs no hold.
            let hold_ticks = 0.0;
            self.start_transition(or_neutral(&base), hold_ticks, BASE_CHANGE_FADE_TICKS);
            self.base = base;
        }
    }

    /// Advances the transition by one tick.
    pub(super) fn update(&mut self) {
        let Some(transition) = &mut self.transition else { return };
        transition.elapsed_ticks += 1.0;
        match transition.current_lut(&self.base) {
            Some(lut) => self.current = Some(lut),
            None => {
                self.transition = None;
                self.current = self.base.clone();
            }
        }
    }
}

impl Transition {
    /// Returns the grade to show, or `None` once the transition has ended.
    fn current_lut(&self, base: &Option<Arc<Lut>>) -> Option<Arc<Lut>> {
        let fade_out_ticks = self.elapsed_ticks - self.fade_ticks - self.hold_ticks;
        if self.elapsed_ticks < self.fade_ticks {
            Some(Arc::new(self.from.blended(&self.to, self.elapsed_ticks / self.fade_ticks)))
        } else if fade_out_ticks <= 0.0 {
            Some(self.to.clone())
        } else if fade_out_ticks < self.fade_ticks {
            Some(Arc::new(self.to.blended(&or_neutral(base), fade_out_ticks / self.fade_ticks)))
        } else {
            None
        }
    }
}

fn or_neutral(lut: &Option<Arc<Lut>>) -> Arc<Lut> {
    lut.clone().unwrap_or_else(|| Arc::new(Lut::neutral(LUT_STEPS)))
}
