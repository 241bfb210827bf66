//! The macros that a solution reads and prints with, from any function and any thread.
//!
//! ```no_run
//! use cf_solutions::stdio::{debug, input, println};
//!
//! input! { n: usize, a: [i64; n] }
//! debug!(n, a);
//! println!("{}", a.iter().sum::<i64>());
//! ```
//!
//! They are not at the crate's root, where `use cf_solutions::*` would make `println!` ambiguous.

#[doc(inline)]
pub use crate::{
    __debug as debug, __input as input, __print as print, __println as println,
    __read_value as read_value,
};

/// proconio's `input!`. Without `from`, it shares its position with [`Input`](crate::Input).
#[doc(hidden)]
#[macro_export]
macro_rules! __input {
    (from $source:expr, $($rest:tt)*) => { ::proconio::input! { from $source, $($rest)* } };
    ($($rest:tt)*) => {
        let mut words = $crate::words::lock();
        ::proconio::input! { from &mut *words, $($rest)* }
        drop(words);
    };
}

/// proconio's `read_value!`, from the same place as [`input!`].
#[doc(hidden)]
#[macro_export]
macro_rules! __read_value {
    (from $source:expr, $($rest:tt)*) => { ::proconio::read_value!(from $source, $($rest)*) };
    ($($rest:tt)*) => {{
        $crate::__input! { value: $($rest)* }
        value
    }};
}

/// Whether only blanks are left. It waits for the next word, or for the end of input.
pub fn is_stdin_empty() -> bool {
    !crate::words::lock().has_word()
}

/// Prints to a buffer, which is written before the program waits for input and when it ends.
#[doc(hidden)]
#[macro_export]
macro_rules! __print {
    ($($text:tt)*) => {{ $crate::output::print(format_args!($($text)*), ""); }};
}

/// [`print!`] with a line end.
#[doc(hidden)]
#[macro_export]
macro_rules! __println {
    () => { $crate::__println!("") };
    ($($text:tt)*) => {{ $crate::output::print(format_args!($($text)*), "\n"); }};
}

/// Shows names and values on standard error. A paste checks their types and does not evaluate them.
///
/// So an argument that changes a variable does not compile:
///
/// ```compile_fail,E0596
/// let mut stack = vec![1];
/// cf_solutions::stdio::debug!(stack.pop());
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __debug {
    ($($value:expr),* $(,)?) => {
        $crate::stdio::__debug(|| vec![$(format!("{} = {:?}", stringify!($value), &$value)),*])
    };
}

#[doc(hidden)]
#[track_caller]
pub fn __debug(_values: impl Fn() -> Vec<String>) {
    #[cfg(feature = "local")]
    crate::checks::debug(_values);
}
