//! Formats measured frame data for people: as a table, as CSV, as balance notes and as a web page.
//!
//! `table` writes the table and the CSV, `diff` the balance notes, and `page` the web page, whose
//! images come from `sprite_sheet`.

mod diff;
mod page;
mod sprite_sheet;
mod table;

pub(crate) use diff::balance_notes;
pub(crate) use page::{PAGE_GENERATOR, html_page};
pub(crate) use sprite_sheet::{SheetRenderer, sheet_file_name};
pub(crate) use table::{text_table, write_csv};
