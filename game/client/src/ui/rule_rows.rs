//! The menu rows that set a match's stocks and time limit. Either may be 0 for no limit, but not
//! both.

use passframe_session::text::pluralize;
use passframe_session::{MAX_MINUTES, MAX_STOCKS, MatchOptions};

use super::menu::{Row, Step};

/// The limits that are switched on when the player removes the only other limit.
const FALLBACK_STOCKS: u8 = 3;
const FALLBACK_MINUTES: u8 = 3;

pub(crate) fn stocks_row(rules: MatchOptions) -> Row {
    match rules.stocks {
        0 => Row::selector("Stocks", "No limit"),
        stocks => Row::selector("Stocks", stocks),
    }
}

pub(crate) fn time_row(rules: MatchOptions) -> Row {
    match rules.minutes {
        0 => Row::selector("Time", "No limit"),
        minutes => Row::selector("Time", pluralize(minutes.into(), "minute")),
    }
}

pub(crate) fn adjust_stocks(rules: &mut MatchOptions, step: Step) {
    rules.stocks = step.cycle_number(rules.stocks, MAX_STOCKS);
    if rules.stocks == 0 && rules.minutes == 0 {
        rules.minutes = FALLBACK_MINUTES;
    }
}

pub(crate) fn adjust_time(rules: &mut MatchOptions, step: Step) {
    rules.minutes = step.cycle_number(rules.minutes, MAX_MINUTES);
    if rules.stocks == 0 && rules.minutes == 0 {
        rules.stocks = FALLBACK_STOCKS;
    }
}

/// Describes the limits that are set, such as "3 stocks, 8 minutes".
pub(crate) fn describe_limits(rules: MatchOptions) -> String {
    let mut limits = Vec::new();
    if rules.stocks > 0 {
        limits.push(pluralize(rules.stocks.into(), "stock"));
    }
    if rules.minutes > 0 {
        limits.push(pluralize(rules.minutes.into(), "minute"));
    }
    limits.join(", ")
}
