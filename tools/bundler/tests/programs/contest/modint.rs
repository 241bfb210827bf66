//> 3 1000000006 5 999999999
use modint::Mint;
use proconio::input;

fn main() {
    input! { a: [Mint] }
    println!("{}", itertools::join(a.iter().map(|&x| x * x + x), "\n"));
}

mod modint {
    use proconio::source::{Readable, Source};
    use std::{fmt, io::BufRead, ops};

    #[derive(Clone, Copy)]
    pub struct Mint(u64);

    macro_rules! operator {
        ($($name:ident $method:ident),*) => {$(
            impl ops::$name for Mint {
                type Output = Self;
                fn $method(self, other: Self) -> Self {
                    Mint(ops::$name::$method(self.0, other.0) % 1_000_000_007)
                }
            }
        )*};
    }
    operator!(Add add, Mul mul);

    impl Readable for Mint {
        type Output = Self;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self {
            Mint(u64::read(source))
        }
    }

    impl fmt::Display for Mint {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            self.0.fmt(f)
        }
    }
}
