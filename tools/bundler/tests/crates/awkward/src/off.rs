#![cfg(feature = "latest")]

compile_error!("the feature is off");
