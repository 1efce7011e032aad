//! The rows of a menu that set stocks and time. With no limit on the one, there must be a limit on the other.

use passframe_session::text::pluralize;
use passframe_session::{MAX_MINUTES, MAX_STOCKS, MatchOptions};

use super::menu::{Act, Row};

pub(super) fn stocks_row(rules: MatchOptions) -> Row {
    Row::dial(
        "Stocks",
        if rules.stocks == 0 { "No limit".into() } else { rules.stocks.to_string() },
    )
}

pub(super) fn time_row(rules: MatchOptions) -> Row {
    Row::dial(
        "Time",
        if rules.minutes == 0 {
            "No limit".into()
        } else {
            pluralize(rules.minutes.into(), "minute")
        },
    )
}

pub(super) fn turn_stocks(rules: &mut MatchOptions, act: Act) {
    rules.stocks = act.turned(rules.stocks, usize::from(MAX_STOCKS) + 1) as u8;
    rules.minutes = if (rules.stocks, rules.minutes) == (0, 0) { 3 } else { rules.minutes };
}

pub(super) fn turn_time(rules: &mut MatchOptions, act: Act) {
    rules.minutes = act.turned(rules.minutes, usize::from(MAX_MINUTES) + 1) as u8;
    rules.stocks = if (rules.stocks, rules.minutes) == (0, 0) { 3 } else { rules.stocks };
}

/// "3 stocks, 8 minutes"
pub(super) fn summary(rules: MatchOptions) -> String {
    let limits =
        [(rules.stocks, "stock"), (rules.minutes, "minute")].into_iter().filter(|it| it.0 > 0);
    limits.map(|(number, thing)| pluralize(number.into(), thing)).collect::<Vec<_>>().join(", ")
}
