//! Which LUT the picture is seen through, and the blend from one to the next.

use std::rc::Rc;

use passframe_media::Lut;

#[derive(Clone)]
pub(crate) struct Grading {
    /// The stage's own, which it always comes back to.
    home: Option<Rc<Lut>>,
    visit: Option<Visit>,
    /// `None` leaves the picture alone.
    shown: Option<Rc<Lut>>,
}

#[derive(Clone)]
struct Visit {
    from: Rc<Lut>,
    to: Rc<Lut>,
    /// In ticks.
    stay: f32,
    fade: f32,
    elapsed: f32,
}

fn or_neutral(lut: &Option<Rc<Lut>>) -> Rc<Lut> {
    lut.clone().unwrap_or_else(|| Rc::new(Lut::neutral(32)))
}

impl Grading {
    pub(super) fn new(home: Option<Rc<Lut>>) -> Grading {
        Grading { shown: home.clone(), home, visit: None }
    }

    /// It starts from what is shown, even in the middle of a blend.
    pub(super) fn visit(&mut self, to: Rc<Lut>, stay: f32, fade: f32) {
        self.visit = Some(Visit { from: or_neutral(&self.shown), to, stay, fade, elapsed: 0.0 });
    }

    /// Fades to another LUT, and stays there.
    pub(super) fn move_home(&mut self, home: Option<Rc<Lut>>) {
        const FADE: f32 = 90.0;
        if home.as_ref().map(Rc::as_ptr) != self.home.as_ref().map(Rc::as_ptr) {
            self.visit(or_neutral(&home), 0.0, FADE);
            self.home = home;
        }
    }

    pub(super) fn age(&mut self) {
        let Some(Visit { from, to, stay, fade, elapsed }) = &mut self.visit else { return };
        *elapsed += 1.0;
        let leaving = *elapsed - *fade - *stay;
        self.shown = match () {
            () if *elapsed < *fade => Some(Rc::new(from.blended(to, *elapsed / *fade))),
            () if leaving <= 0.0 => Some(to.clone()),
            () if leaving < *fade => {
                Some(Rc::new(to.blended(&or_neutral(&self.home), leaving / *fade)))
            }
            () => {
                self.visit = None;
                self.home.clone()
            }
        };
    }

    /// Scan lines are drawn with the grade, so they need one even if it does nothing.
    pub(crate) fn lut(&self, needed: bool) -> Option<Rc<Lut>> {
        if needed { Some(or_neutral(&self.shown)) } else { self.shown.clone() }
    }
}
