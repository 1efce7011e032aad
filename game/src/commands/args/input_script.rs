//! The `--input` of `trace` and `render`: which buttons are held on which ticks.

use std::ops::RangeInclusive;
use std::str::FromStr;

use passframe_runtime::{Button, Input};
use passframe_session::text::quoted;

/// Scripted input, parsed from text such as `3:attack 5-9:up 12:up+special`.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputScript {
    presses: Vec<Press>,
}

#[derive(Clone, Debug)]
struct Press {
    button: Button,
    /// The ticks on which the button is held, counted from 1.
    ticks: RangeInclusive<u32>,
}

impl InputScript {
    pub(crate) fn input_at(&self, tick: u32) -> Input {
        let presses = self.presses.iter().filter(|press| press.ticks.contains(&tick));
        Input::holding(presses.map(|press| press.button))
    }
}

impl FromStr for InputScript {
    type Err = String;

    fn from_str(text: &str) -> Result<InputScript, String> {
        let mut presses = Vec::new();
        for entry in text.split_whitespace() {
            let Some((ticks, button_names)) = split_entry(entry) else {
                return Err(format!(
                    "`{entry}` should be like `3:attack` or `5-9:up`, with ticks that count from 1"
                ));
            };
            for name in button_names.split(['+', ',']) {
                presses.push(Press { button: parse_button(name)?, ticks: ticks.clone() });
            }
        }
        Ok(InputScript { presses })
    }
}

/// Splits an entry such as `5-9:up+special` into its ticks and the names of its buttons.
fn split_entry(entry: &str) -> Option<(RangeInclusive<u32>, &str)> {
    let (ticks, button_names) = entry.trim_end_matches(',').split_once(':')?;
    let (first, last) = ticks.split_once('-').unwrap_or((ticks, ticks));
    let first: u32 = first.parse().ok()?;
    let last: u32 = last.parse().ok()?;
    if first == 0 || first > last {
        return None;
    }
    Some((first..=last, button_names))
}

fn parse_button(name: &str) -> Result<Button, String> {
    Button::named(&name.to_lowercase()).ok_or_else(|| {
        let known_names = quoted(Button::ALL.iter().map(|button| button.name()));
        format!("there is no button `{name}`; there are {known_names}")
    })
}
