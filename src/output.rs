//! The buffer behind `print!` and `println!`.
//!
//! All text goes through a stream of the C library, which is written out however the program ends,
//! from whichever thread. On Windows nothing else would do: `process::exit` runs none of our code
//! there, but the C library's DLL flushes its streams as it is unloaded.
//!
//! The stream's lock costs as much as formatting a number. So where `atexit` works, the first thread
//! to print keeps its text back, and only publishes how much there is. Any thread that uses the
//! stream sends that text first, so the order holds.

use std::sync::atomic::{AtomicUsize, Ordering::*};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::{cell::RefCell, fmt, fmt::Write, io::Write as _, mem::ManuallyDrop};

extern "C" {
    #[cfg_attr(windows, link_name = "_fdopen")]
    fn fdopen(file: i32, mode: *const u8) -> usize;
    fn fwrite(address: usize, size: usize, count: usize, stream: usize) -> usize;
    fn fflush(stream: usize) -> i32;
    #[cfg(windows)]
    fn _setmode(file: i32, mode: i32) -> i32;
    fn atexit(handler: extern "C" fn()) -> i32;
}

/// The address of the first kept byte that has not been sent. The text moves only under this lock.
static START: Mutex<usize> = Mutex::new(0);
/// The address after the last one that is published.
static END: AtomicUsize = AtomicUsize::new(0);

// `TEXT` is never dropped: kept text outlives its thread, and a destructor may print.
// `KEEPS` can be true only in the first thread to print, which sets up the flushes.
thread_local! {
    static TEXT: RefCell<ManuallyDrop<String>> =
        const { RefCell::new(ManuallyDrop::new(String::new())) };
    static KEEPS: bool =
        super::words::FLUSH.set(flush).is_ok() && !cfg!(windows) && unsafe { atexit(flush) } == 0;
}

#[inline]
pub fn print(values: fmt::Arguments, end: &str) {
    #[cfg(feature = "local")]
    crate::checks::before_printing();
    Pieces.write_fmt(values).and(Pieces.write_str(end)).unwrap();
    TEXT.with_borrow_mut(|text| {
        if KEEPS.with(bool::clone) {
            return END.store(text.as_ptr() as usize + text.len(), Release);
        }
        drop(send(text));
        text.clear();
    });
}

/// For the library's own modules. Until the solution uses the buffer, it may be printing with std.
pub fn in_order(values: fmt::Arguments, end: &str) {
    if super::words::FLUSH.get().is_some() {
        print(values, end);
    } else {
        std::print!("{values}{end}");
    }
}

/// Borrows `TEXT` for one piece at a time, since a value may itself print while it is formatted.
struct Pieces;

impl Write for Pieces {
    #[inline]
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        TEXT.with_borrow_mut(|text| {
            if text.capacity() - text.len() <= piece.len() && KEEPS.with(bool::clone) {
                make_room(text, piece.len());
            }
            text.write_str(piece)
        })
    }
}

#[cold]
fn make_room(text: &mut String, room: usize) {
    let mut start = send("");
    text.drain(..start.saturating_sub(text.as_ptr() as usize));
    text.reserve(room + (1 << 15));
    *start = text.as_ptr() as usize;
    END.store(*start, Release);
}

/// Puts the kept text in the stream, and then `text`. Like std, it ignores a closed output.
/// On Windows it sets the binary mode, so that LF stays LF.
///
/// SAFETY: the published bytes stay as they are under the lock, and the stream is never closed.
fn send(text: &str) -> MutexGuard<'static, usize> {
    static STREAM: OnceLock<usize> = OnceLock::new();
    let stream: usize = *STREAM.get_or_init(|| unsafe {
        #[cfg(feature = "local")]
        crate::checks::flush_on_panic();
        let _ = std::io::stdout().flush();
        #[cfg(windows)]
        _setmode(1, 0x8000);
        fdopen(1, [b'w', 0].as_ptr())
    });
    let mut start = START.lock().unwrap();
    let end: usize = END.load(Acquire);
    if stream != 0 {
        unsafe { fwrite(*start, 1, end - *start, stream) };
        unsafe { fwrite(text.as_ptr() as usize, 1, text.len(), stream) };
    }
    *start = end;
    start
}

/// SAFETY: a null stream means all of them.
pub extern "C" fn flush() {
    drop(send(""));
    unsafe { fflush(0) };
}
