//> 1 2
use proconio::{derive_readable, fastout, input};

#[derive_readable]
struct Words(i32);

#[derive_readable]
struct Reader {
    id: i32,
    words: Words,
}

#[cfg_attr(not(test), inline, fastout, allow(unused))]
fn first() {
    println!("first");
}

#[cfg_attr(not(test), fastout, inline)]
fn second() {
    println!("second");
    first();
}

macro_rules! define {
    ($name:ident $body:block) => {
        #[fastout]
        fn $name() $body
    };
}

define!(main {
    input! { reader: Reader }
    println!("{} {}", reader.id, reader.words.0);
    second();
});
