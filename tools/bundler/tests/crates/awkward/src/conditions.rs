macro_rules! flag {
    ($name:ident if $condition:meta) => {
        const $name: bool = cfg!($condition);
    };
    (#[$on:meta] $name:ident) => {
        #[$on]
        const $name: bool = true;
    };
}

flag!(#[cfg(feature = "fastest")] PASSED);
flag!(BARE if feature = "fastest");

#[cfg(all(feature = "fastest", not(feature = "latest"), not(test)))]
const CHOSEN: bool = true;
#[cfg(any(test, feature = "latest"))]
const CHOSEN: bool = false;

pub fn all() -> [bool; 4] {
    [PASSED, BARE, CHOSEN, cfg!(feature = "latest")]
}

/// Only the judge's compiler knows these.
pub fn for_the_judge() -> [bool; 2] {
    #[cfg(any(windows, unix))]
    return [cfg!(debug_assertions), cfg!(windows)];
}
