//! Copies the live nodes of each library out of its text.

use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::names::{Id, Node, NodeKind, Tree};
use crate::syntax::tokens::{Token, range_of};
use crate::syntax::{Import, Source, imports};

pub fn cut<'a>(assembly: &Assembly<'a>, tree: &Tree, live: &[bool]) -> Assembly<'a> {
    let mut pruned: Assembly = assembly.clone();
    pruned.sources.retain(|id, _| live[tree.roots[id]]);
    for (id, source) in pruned.sources.iter_mut().filter(|(id, _)| **id != CrateId::Solution) {
        let mut cutter = Cutter { tree, live, source, result: Source::default() };
        cutter.contents(tree.roots[id], tree.nodes[tree.roots[id]].tokens);
        *source = cutter.result;
    }
    pruned
}

struct Cutter<'a> {
    tree: &'a Tree<'a>,
    live: &'a [bool],
    source: &'a Source,
    result: Source,
}

impl<'a> Cutter<'a> {
    /// Writes what a module, trait or impl holds. Modules are not indented, which would cost size.
    fn contents(&mut self, id: Id, body: &[Token]) {
        for attribute in body.iter().filter(|token| token.is_inner_attribute()) {
            self.result.push_str(&format!("\n{}", attribute.text));
        }
        let (mut is_first, mut after_block) = (true, false);
        for &child in self.tree.nodes[id].children.iter().filter(|&&child| self.live[child]) {
            let node = &self.tree.nodes[child];
            let is_block = node.kind != NodeKind::Use
                && self.source.text()[range_of(node.tokens)].contains('\n');
            let has_gap: bool = !is_first && (is_block || after_block);
            self.result.push_str(if has_gap { "\n\n" } else { "\n" });
            self.result.push_str(self.indent_of(node));
            self.node(child);
            (is_first, after_block) = (false, is_block);
        }
    }

    fn node(&mut self, id: Id) {
        let node = &self.tree.nodes[id];
        let range = range_of(node.tokens);
        let is_use: bool = node.kind == NodeKind::Use;
        match node.tokens.last() {
            Some(braces) if !is_use && !node.children.is_empty() => {
                self.result.push_slice(self.source, range.start..braces.start + 1);
                self.contents(id, &braces.children);
                self.result.push_str(&format!("\n{}}}", self.indent_of(node)));
                if node.kind == NodeKind::Module {
                    self.result.push_str(&format!(" // mod {}", node.name));
                }
            }
            _ if is_use && node.children.iter().any(|&child| !self.live[child]) => {
                let keyword = node.tokens.iter().find(|token| token.text == "use");
                let live = node.children.iter().filter(|&&child| self.live[child]);
                let kept: Vec<Import> =
                    live.filter_map(|&child| self.tree.nodes[child].import()).cloned().collect();
                self.result.push_slice(self.source, range.start..keyword.map_or(0, Token::end));
                self.result.push_str(&format!(" {};", imports::print(&kept)));
            }
            _ => self.result.push_slice(self.source, range),
        }
    }

    /// The indentation that the node had, if it began its line.
    fn indent_of(&self, node: &Node) -> &'a str {
        let before = &self.source.text()[..range_of(node.tokens).start];
        before.rsplit('\n').next().filter(|indent| indent.trim().is_empty()).unwrap_or_default()
    }
}
