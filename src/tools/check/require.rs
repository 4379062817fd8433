//! Required files. Only their declarations are read: each is checked when it is the script.

use std::ops::ControlFlow;

use super::calls::Site;
use super::table::{Entry, Holder, Space};
use super::ty::Ty;
use super::{Checker, WORK_PER_BYTE};
use crate::compile::declarations::Declarations;
use crate::compile::walk::{self, Child};
use crate::syntax::ast::{Body, Class, Def, Node, NodeKind, Visibility};
use crate::syntax::{Quoted, locate, module_path, parse};
use crate::tools::Module;
use crate::value::Kind;

/// Files beyond this many are taken as unknown.
const MAX_FILES: usize = 256;

#[derive(Default)]
pub struct Files<'a> {
    /// The path and body of each file read, in the order in which they are surveyed.
    read: Vec<(&'a str, Body<'a>)>,
    /// The file being surveyed.
    current: Option<&'a str>,
}

impl<'a> Checker<'a> {
    /// Looks through the required files for what they require in their turn.
    pub(super) fn survey_required_files(&mut self) {
        let mut next = 0;
        while let Some(&(path, body)) = self.files.read.get(next) {
            self.files.current = Some(path);
            for child in body {
                self.find_requires(child);
            }
            next += 1;
        }
        self.files.current = None;
    }

    fn find_requires(&mut self, node: &'a Node<'a>) {
        match node.kind {
            NodeKind::Call(call) if call.name.text == "require" => _ = self.value(node),
            NodeKind::Def(Def { body, .. }) | NodeKind::Class(Class { body, .. }) => {
                body.iter().for_each(|node| self.find_requires(node));
            }
            _ => {
                let _ = walk::children(node, &mut |child| {
                    let nodes = match child {
                        Child::Node(node) => std::slice::from_ref(node),
                        Child::Branch(body) | Child::Repeated(body) => body,
                        Child::Block(block) => block.body,
                        Child::Target(_) => &[],
                    };
                    nodes.iter().for_each(|node| self.find_requires(node));
                    ControlFlow::Continue(())
                });
            }
        }
    }

    pub(super) fn require(&mut self, site: &Site<'a>) -> Ty<'a> {
        let text = |ty: Ty<'a>| ty.text().and_then(|bytes| str::from_utf8(bytes).ok());
        let name = site.positional.first().and_then(|given| text(given.ty));
        let (ty, problem) = match name.map(|name| module_path(name, self.files.current)) {
            Some(Some(path)) => self.file(self.arena.alloc_str(&path)),
            Some(None) => (Ty::UNKNOWN, "is outside the module roots"),
            None => (Ty::UNKNOWN, ""),
        };
        self.has_unknown_globals |= ty.is_vague() && self.is_surveying;
        if !problem.is_empty() {
            let name = Quoted(name.unwrap_or_default());
            self.error("bad-require", site.positional[0].span, format_args!("the module {name} {problem}"));
        }
        for (_, alias) in site.labelled.iter().filter(|(label, _)| label.text == "as") {
            match text(alias.ty) {
                Some(alias) => self.table.add_if_free(Space::Added, alias, Entry::Value(ty, "")),
                None => self.has_unknown_globals = true,
            }
        }
        self.finish_call(site, ty)
    }

    /// The namespace of the file at `path`, and why it cannot be loaded if that is so.
    fn file(&mut self, path: &'a str) -> (Ty<'a>, &'a str) {
        if let Some(Entry::Value(ty, problem)) = self.table.get(Space::Files, path) {
            return (ty, problem);
        }
        let modules = self.environment.modules.filter(|_| self.is_surveying && self.files.read.len() < MAX_FILES);
        let (ty, problem) = match modules.map_or(Module::Unknown, |find| find(path)) {
            Module::Unknown => (Ty::UNKNOWN, ""),
            Module::Missing => (Ty::UNKNOWN, "was not found, or is not allowed"),
            Module::Source(source) => {
                let source = &*self.arena.alloc_str(&source);
                self.work_left = self.work_left.saturating_add(source.len().saturating_mul(WORK_PER_BYTE));
                match parse(self.arena, source) {
                    Ok(body) => (Ty::held(Kind::Namespace, self.declare_file(path, source, body)), ""),
                    Err(error) => {
                        let line = locate(source, error.span.start).line;
                        (
                            Ty::UNKNOWN,
                            &*self.arena.alloc_str(&format!("has an error on line {line}: {}", error.message)),
                        )
                    }
                }
            }
        };
        self.table.set(Space::Files, path, Entry::Value(ty, problem));
        (ty, problem)
    }

    fn declare_file(&mut self, path: &'a str, source: &'a str, body: Body<'a>) -> &'a Holder<'a> {
        let holder = self.holder("file", path);
        let declarations = Declarations::of(body);
        self.declare_all(&declarations, Space::Own(holder.id), Some(source));
        self.files.read.push((path, body));
        for (name, _) in declarations.globals {
            match (self.table.get(Space::Own(holder.id), name), self.table.get(Space::Added, name)) {
                (None | Some(Entry::Function(_, Visibility::Private)), _) => {}
                _ if self.is_global(name) => {}
                (Some(entry), None) => self.table.set(Space::Added, name, entry),
                // Of two files that export a name, the one loaded first wins, and only a run can tell which.
                (Some(_), Some(_)) => self.table.set(Space::Added, name, Entry::Value(Ty::UNKNOWN, "")),
            }
        }
        holder
    }
}
