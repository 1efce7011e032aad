//! The `--input` of a trace: which buttons are held on which ticks.

use std::ops::RangeInclusive;
use std::str::FromStr;

use passframe_runtime::{Button, Input};
use passframe_session::text::quoted;

#[derive(Clone, Debug, Default)]
pub(super) struct Held(Vec<(RangeInclusive<u32>, Button)>);

impl Held {
    pub(super) fn on(&self, tick: u32) -> Input {
        Input::holding(self.0.iter().filter(|held| held.0.contains(&tick)).map(|held| held.1))
    }
}

impl FromStr for Held {
    type Err = String;

    fn from_str(text: &str) -> Result<Held, String> {
        let mut held = Vec::new();
        for entry in text.split_whitespace() {
            let malformed = || {
                format!(
                    "`{entry}` should be like `3:attack` or `5-9:up`, with ticks that count from 1"
                )
            };
            let (ticks, buttons) =
                entry.trim_end_matches(',').split_once(':').ok_or_else(malformed)?;
            let (first, last) = ticks.split_once('-').unwrap_or((ticks, ticks));
            let ticks = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
            let ticks = ticks
                .filter(|ticks| *ticks.start() > 0 && !ticks.is_empty())
                .ok_or_else(malformed)?;
            for name in buttons.split(['+', ',']) {
                let known = || quoted(Button::ALL.iter().map(|button| button.name()));
                let button = Button::named(&name.to_lowercase());
                held.push((
                    ticks.clone(),
                    button.ok_or_else(|| {
                        format!("there is no button `{name}`; there are {}", known())
                    })?,
                ));
            }
        }
        Ok(Held(held))
    }
}
