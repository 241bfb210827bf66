//! The batch template with one structure of ac-library-rs holds that structure, and what it calls.

use crate::fixture::{bundle_text, compile_and_run, trial};
use anyhow::{Context, Result, ensure};
use cf_project::Edition;
use libtest_mimic::Trial;

struct Structure {
    name: &'static str,
    /// The other structures that its paste holds.
    comes_with: &'static [&'static str],
    /// An expression whose value is 3.
    code: &'static str,
}

const STRUCTURES: [Structure; 10] = [
    Structure {
        name: "Dsu",
        comes_with: &[],
        code: "let mut d = Dsu::new(4); d.merge(0, 1); d.merge(1, 2); d.size(0)",
    },
    Structure {
        name: "FenwickTree",
        comes_with: &[],
        code: "let mut f = FenwickTree::new(4, 0); f.add(0, 1); f.add(2, 2); f.sum(..3)",
    },
    Structure {
        name: "Segtree",
        comes_with: &[],
        code: "let mut s = Segtree::<Max<i32>>::from(vec![1, 2, 9]); s.set(0, 3); s.prod(..2)",
    },
    Structure {
        name: "LazySegtree",
        comes_with: &[],
        code: "struct Add;
            impl MapMonoid for Add {
                type M = Max<i32>;
                type F = i32;
                fn identity_map() -> i32 { 0 }
                fn mapping(f: &i32, x: &i32) -> i32 { f + x }
                fn composition(f: &i32, g: &i32) -> i32 { f + g }
            }
            let mut s = LazySegtree::<Add>::from(vec![1, 2]); s.apply_range(..1, 2); s.all_prod()",
    },
    Structure {
        name: "SccGraph",
        comes_with: &[],
        code: "let mut g = SccGraph::new(4); g.add_edge(0, 1); g.add_edge(1, 0); g.scc().len()",
    },
    Structure {
        name: "TwoSat",
        comes_with: &["SccGraph"],
        code: "let mut t = TwoSat::new(1); t.add_clause(0, true, 0, true); 2 + t.satisfiable() as u8",
    },
    Structure {
        name: "MfGraph",
        comes_with: &[],
        code: "let mut g = MfGraph::new(2); g.add_edge(0, 1, 3); g.flow(0, 1)",
    },
    Structure {
        name: "MinCostFlowGraph",
        comes_with: &[],
        code: "let mut g = MinCostFlowGraph::new(2); g.add_edge(0, 1, 1, 3); g.flow(0, 1, 5).1",
    },
    // Neither kind calls the other. But their operators come from the same macro calls, and a call stays
    // or goes whole.
    Structure {
        name: "StaticModInt",
        comes_with: &["DynamicModInt"],
        code: "ModInt998244353::new(6) / 2",
    },
    Structure {
        name: "DynamicModInt",
        comes_with: &["StaticModInt"],
        code: "ModInt::set_modulus(5); ModInt::new(2).pow(3)",
    },
];

pub fn trials() -> Vec<Trial> {
    let trial = |it: &'static Structure| trial(format!("structures::{}", it.name), || check(it));
    STRUCTURES.iter().map(trial).collect()
}

fn check(structure: &Structure) -> Result<()> {
    let template = include_str!("../../../../templates/batch.rs");
    let (before, rest) = template.split_once("todo!(").context("the template has no `todo!`")?;
    let after = rest.split_once('\n').unwrap().1;
    let code = structure.code;
    let solution = format!("{before}use ac_library::*; println!(\"{{}}\", {{ {code} }});\n{after}");
    let bundle = bundle_text(solution, Edition::E2021)?;
    ensure!(bundle.objections.is_empty(), "it objects: {:?}", bundle.objections);
    let printed = compile_and_run(&[], &bundle, "1\n1\n1\n")?;
    ensure!(printed == "3\n", "it prints {printed:?}");

    let text = bundle.text();
    for other in &STRUCTURES {
        let is_held = text.contains(&format!("struct {}", other.name));
        let is_used = other.name == structure.name || structure.comes_with.contains(&other.name);
        ensure!(is_held == is_used, "whether it holds {}: {is_held}", other.name);
    }
    for unused in
        ["fn convolution", "fn suffix_array", "fn floor_sum", "mod adaptors", "mod either"]
    {
        ensure!(!text.contains(unused), "it holds `{unused}`");
    }
    Ok(())
}
