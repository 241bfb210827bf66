//> 3 2 1 2
mod io {
    pub fn read() -> Vec<u32> {
        use proconio::input;
        input! { a: [u32] }
        a
    }

    pub mod out {
        pub(crate) use itertools::Itertools;
    }
}

mod count {
    use super::*;

    pub fn distinct(a: &[u32]) -> usize {
        a.iter().unique().count()
    }
}

use io::out::*;

fn main() {
    use itertools;
    let a = io::read();
    println!("{} {:?}", count::distinct(&a), itertools::min(&a));
}
