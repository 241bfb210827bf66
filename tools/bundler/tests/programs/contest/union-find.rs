//> 5 3
//> 1 2 4 5 2 5
use itertools::Itertools;
use proconio::{input, marker::Usize1};

struct Groups(Vec<usize>);

impl Groups {
    fn find(&mut self, v: usize) -> usize {
        if self.0[v] != v {
            self.0[v] = self.find(self.0[v]);
        }
        self.0[v]
    }

    // These two have the names of itertools' methods.
    fn merge(&mut self, a: usize, b: usize) {
        let root = self.find(a);
        self.0[root] = self.find(b);
    }

    fn get(&mut self) -> Vec<usize> {
        (0..self.0.len()).map(|v| self.find(v)).collect_vec()
    }
}

fn main() {
    input! { n: usize, m: usize, edges: [(Usize1, Usize1); m] }
    let mut groups = Groups((0..n).collect());
    edges.into_iter().for_each(|(a, b)| groups.merge(a, b));
    println!("{}", groups.get().iter().counts().values().sorted().rev().join(" "));
}
