//> 3
use proconio::input;

mod either {
    pub fn left() -> u32 {
        1
    }
}

mod bundled {
    pub struct Source(pub u32);
}

macro_rules! proconio_input {
    () => { 10 };
}

fn itertools(proconio: u32) -> u32 {
    proconio + either::left()
}

fn main() {
    input! { proconio: u32 }
    let (source, read_value) = (bundled::Source(itertools(proconio)), proconio_input!());
    println!("{}", itertools::join([source.0, read_value], " "));
}
