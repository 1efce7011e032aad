//! The time. The standard library's clocks panic in a browser, and these do not.

pub use web_time::{Instant, SystemTime};

/// Returns the local date and time as text that can be part of a file's name, and that sorts by age:
/// `2031-05-17 20.41.09`.
pub fn file_timestamp() -> String {
    jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H.%M.%S").to_string()
}
