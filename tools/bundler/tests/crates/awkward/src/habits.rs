//! What contestants' own libraries do.

use alloc::{string::String, vec, vec::Vec};

pub trait Modulus {
    const M: u64 = 998_244_353;
}

pub enum Name {
    Given(String),
    Missing,
}

impl Name {
    pub fn text(&self) -> &str {
        match self {
            Name::Given(ref text) => text,
            Name::Missing => "",
        }
    }
}

pub fn zeros(n: usize) -> Vec<u8> {
    vec![0; n]
}

#[allow(unsafe_code)]
pub fn next_seed() -> u64 {
    static mut SEEDS: [u64; 2] = [1, 2];
    unsafe {
        SEEDS.swap(0, 1);
        SEEDS[0]
    }
}
