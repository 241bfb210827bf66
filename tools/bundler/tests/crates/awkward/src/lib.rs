#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
extern crate std;

#[macro_use]
mod early;
pub mod conditions;
pub mod generated;
pub mod habits;
pub mod nested;
mod off;
pub mod strings;

pub use hidden::Original as Renamed;

use alloc::{boxed::Box, string::String};
use hidden::*;

mod hidden {
    #[derive(Debug)]
    pub struct Original(pub u8);

    pub trait Loud {
        fn loudly(&self) -> alloc::string::String;
    }

    impl Loud for str {
        fn loudly(&self) -> alloc::string::String {
            self.to_uppercase()
        }
    }
}

pub mod prelude {
    pub trait Double: Copy + core::ops::Add<Output = Self> {
        fn doubled(self) -> Self {
            self + self
        }

        fn never_called(self) -> Self {
            self
        }
    }

    impl Double for i32 {}
}

pub fn shout(text: &str) -> String {
    text.loudly()
}

pub fn boxed(n: usize) -> Box<usize> {
    Box::new(n)
}

pub fn gen() -> u8 {
    3
}

const EARLY: u32 = value!();

macro_rules! value {
    () => { 20 };
}

pub fn early_and_late() -> u32 {
    EARLY + value!()
}

#[macro_export(local_inner_macros)]
macro_rules! squared {
    ($x:expr) => { times!($x, $x) };
}

#[macro_export]
macro_rules! times {
    ($x:expr, $y:expr) => { $x * $y };
}
