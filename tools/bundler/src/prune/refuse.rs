//! Names the crates that the solution needs and that cannot be bundled.

use super::resolve::Resolver;
use super::tree::{Kind, Namespace};
use crate::source::Source;
use crate::tokens::{Token, text_at, text_before, walk};
use crate::{Root, Unit};
use anyhow::{Result, bail};

/// The lower-case names that may begin a path without being declared anywhere.
const BUILT_IN: &[&str] = &[
    "std", "core", "alloc", "self", "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64",
    "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

/// Globs of std that bring in no modules. Any other may bring in a name that looks like a crate.
const FLAT_GLOBS: &[&str] = &["cmp", "iter", "ops", "mem", "fmt", "convert", "str", "cell", "rc"];

/// Rejects a path that starts at a crate which the project lacks. Doubtful cases are left to rustc.
pub fn unknown_crates(resolver: &Resolver, tokens: &[Token], source: &Source) -> Result<()> {
    let nodes = || resolver.tree.nodes.iter().filter(|node| node.unit == 0);
    let mut declared: Vec<&str> = BUILT_IN.to_vec();
    walk(tokens, &mut |list, index| {
        let (before, after) = (text_before(list, index), text_at(list, index + 1));
        let may_be_generic = matches!(before, "<" | ",") && matches!(after, ":" | ">");
        if may_be_generic || matches!(before, "mod" | "as" | "type" | "struct" | "enum" | "trait") {
            declared.push(list[index].name());
        }
    });
    for node in nodes() {
        let Kind::Import(import) = &node.kind else { continue };
        match import.path()[..] {
            ["std" | "core" | "alloc", "collections"] if import.is_glob() => {
                declared.extend(["binary_heap", "btree_map", "btree_set", "hash_map", "hash_set"]);
                declared.extend(["linked_list", "vec_deque"]);
            }
            ["std" | "core" | "alloc", "io"] if import.is_glob() => declared.push("prelude"),
            ["std" | "core" | "alloc", module] if FLAT_GLOBS.contains(&module) => {}
            ["std" | "core" | "alloc" | "", ..] if import.is_glob() => return Ok(()),
            _ => {}
        }
    }

    for node in nodes() {
        for mention in node.mentions.paths.iter().filter(|mention| !mention.is_optional) {
            let (["", head, ..] | [head, _, ..]) = mention.path[..] else { continue };
            let meaning = resolver.path(node.module, &[head], Namespace::Type);
            let is_known =
                !meaning.targets.is_empty() || meaning.via.iter().any(|&id| id != node.module);
            if head.starts_with(char::is_lowercase) && !declared.contains(&head) && !is_known {
                let cause = format!(
                    "`{head}` is not imported here, and is not a crate that can be bundled: \
                     it is not among the [dependencies] in Cargo.toml"
                );
                bail!(source.error(mention.offset, cause));
            }
        }
    }
    Ok(())
}

pub fn reached_crates(units: &[Unit], is_live: impl Fn(usize) -> bool) -> Result<()> {
    for (index, Unit { krate, .. }) in units.iter().enumerate() {
        let Root::Refused(reason) = krate.root else { continue };
        if is_live(index) {
            let mut direct = krate;
            while let Some(user) = units.iter().find(|unit| unit.uses.contains(&&*direct.name)) {
                if matches!(user.krate.root, Root::Solution) {
                    break;
                }
                direct = &user.krate;
            }
            let (name, direct) = (&krate.package.name, &direct.package.name);
            let cause = if name == direct {
                reason.to_owned()
            } else {
                format!("it uses `{name}`, and {reason}")
            };
            bail!("the crate `{direct}` cannot be bundled: {cause}");
        }
    }
    Ok(())
}
