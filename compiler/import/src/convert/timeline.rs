//! A subaction's cels, and the lists of events that are timed by them.

use std::collections::BTreeMap;

use super::parts::Part;

/// The cels of a part. Each window starts a new one.
pub(super) struct Cels {
    /// The sprite's picture on each cel, counting from 0.
    pub(super) pictures: Vec<u32>,
    /// The frame on which each cel starts, and then the frame after the part's last.
    starts: Vec<u32>,
    /// The number of the window that starts on each frame where one does.
    window_starts: BTreeMap<u32, u32>,
}

impl Cels {
    pub(super) fn of_part(part: &Part) -> Cels {
        let mut cels =
            Cels { pictures: Vec::new(), starts: Vec::new(), window_starts: BTreeMap::new() };
        for step in &part.steps {
            let window = step.window;
            cels.window_starts.insert(step.start, window.number);
            for elapsed in 0..window.length {
                let picture = window.first_picture + elapsed * window.picture_count / window.length;
                if elapsed == 0 || cels.pictures.last() != Some(&picture) {
                    cels.pictures.push(picture);
                    cels.starts.push(step.start + elapsed);
                }
            }
        }
        cels.starts.push(part.frames() + 1);
        cels
    }

    pub(super) fn ticks(&self) -> Vec<f64> {
        self.starts.windows(2).map(|pair| f64::from(pair[1] - pair[0])).collect()
    }

    fn last_frame(&self) -> u32 {
        self.starts[self.starts.len() - 1] - 1
    }

    /// Writes one of the part's frames in terms of the cel that shows on it, as in `cel(3) + 1`.
    pub(super) fn expression(&self, frame: u32) -> String {
        let number = self.starts.partition_point(|&start| start <= frame);
        match frame - self.starts[number - 1] {
            0 => format!("cel({number})"),
            later => format!("cel({number}) + {later}"),
        }
    }
}

/// One of a subaction's lists, such as `main`.
pub(super) struct EventList {
    name: &'static str,
    /// The source lines of each frame.
    events: BTreeMap<u32, Vec<String>>,
}

impl EventList {
    pub(super) fn new(name: &'static str) -> EventList {
        EventList { name, events: BTreeMap::new() }
    }

    /// Adds code to a frame, after any that it has. Code that waits must end before the next event.
    pub(super) fn add(&mut self, frame: u32, code: impl Into<String>) {
        self.events.entry(frame).or_default().push(code.into());
    }

    /// Writes the list, or nothing if it is empty. Events after the last frame are left out.
    pub(super) fn source(&self, cels: &Cels) -> String {
        let mut body = String::new();
        let events = self.events.range(..=cels.last_frame());
        let is_short = events.clone().map(|(_, lines)| lines.len()).sum::<usize>() == 1;
        for (&frame, lines) in events {
            let timer = (frame > 1).then(|| format!("at {}", cels.expression(frame)));
            if is_short && !lines[0].contains(['{', '\n']) && !lines[0].starts_with("hitbox") {
                let timer = timer.map(|timer| timer + "; ").unwrap_or_default();
                return format!("{} {{ {timer}{} }}\n", self.name, lines[0]);
            }
            if let Some(timer) = timer {
                let window = cels.window_starts.get(&frame);
                let remark =
                    window.map(|number| format!(" // window {number}")).unwrap_or_default();
                body += &format!("{timer}{remark}\n");
            }
            body += &(lines.join("\n") + "\n");
        }
        if body.is_empty() { body } else { format!("{} {{\n{body}}}\n", self.name) }
    }
}
