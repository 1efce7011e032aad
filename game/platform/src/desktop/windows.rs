//! The console and dialogs on Windows.
//!
//! The game is a console program, because only for those does a terminal wait and give the exit code.
//! Its manifest asks Windows not to open a console for a double click. Versions before Windows 11 24H2
//! ignore that, so the game closes the console itself.

#![allow(unsafe_code, reason = "calls to the system cannot be checked")]

use std::os::windows::process::CommandExt;
use std::process::Command;
use std::ptr;

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleMode, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE,
    STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};
use windows_sys::w;

/// The flag of `CreateProcess` that starts a console program with no console.
const DETACHED_PROCESS: u32 = 0x8;

/// Closes the console if no other process uses it. A terminal's shell is such a process.
pub(super) fn close_own_console() {
    let mut process_ids = [0; 2];
    // SAFETY: the length is that of the buffer.
    let process_count =
        unsafe { GetConsoleProcessList(process_ids.as_mut_ptr(), process_ids.len() as u32) };
    if process_count != 1 {
        return;
    }
    // Windows reuses the numbers of closed handles, so printing to one could write into a later file.
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        let mut mode = 0;
        // SAFETY: these accept any handle, and the standard library treats a null one as no stream.
        unsafe {
            let is_console = GetConsoleMode(GetStdHandle(stream), &mut mode) != 0;
            if is_console {
                SetStdHandle(stream, ptr::null_mut());
            }
        }
    }
    // SAFETY: nothing refers to the console any more.
    unsafe { FreeConsole() };
}

pub(super) fn give_no_console(command: &mut Command) {
    command.creation_flags(DETACHED_PROCESS);
}

pub(super) fn show_dialog(message: &str) {
    let text: Vec<u16> = message.encode_utf16().chain([0]).collect();
    // A dialog handles the messages of its thread's windows, which would run a crashed game again.
    let thread = std::thread::Builder::new().spawn(move || {
        let style = MB_ICONERROR | MB_SETFOREGROUND;
        // SAFETY: both strings end in a zero, and a dialog needs no owner.
        unsafe { MessageBoxW(ptr::null_mut(), text.as_ptr(), w!("Passframe"), style) };
    });
    if let Ok(thread) = thread {
        _ = thread.join();
    }
}
