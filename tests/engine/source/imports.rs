//! What each module of the library names, apart from in its tests.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    Attribute, ImplItem, Item, UseTree, Visibility,
    visit::{self, Visit},
};

use super::Files;

/// The names in `a::b::c`. A module's path starts below `crate`, so the root's is empty.
pub type Path = Vec<String>;

/// Ends the search for what a name such as that in `use memchr::memchr` stands for.
const MOST_REEXPORTS: usize = 8;

pub struct Import {
    pub file: String,
    pub module: Path,
    /// As it is written.
    pub path: Path,
    pub is_pub_use: bool,
}

#[derive(Default)]
pub struct Library {
    pub modules: BTreeSet<Path>,
    pub imports: Vec<Import>,
    /// What a `use` in a module makes a name stand for.
    aliases: BTreeMap<(Path, String), Path>,
}

impl Library {
    pub fn parse(files: &Files) -> Self {
        let mut library = Self::default();
        library.add_file(files, Path::new());
        library
    }

    fn add_file(&mut self, files: &Files, module: Path) {
        let stem = if module.is_empty() { "lib".to_owned() } else { module.join("/") };
        let file = [format!("src/{stem}.rs"), format!("src/{stem}/mod.rs")]
            .into_iter()
            .find(|file| files.contains_key(file))
            .unwrap_or_else(|| panic!("no file holds the module {stem}"));
        let syntax = syn::parse_file(&files[&file]).unwrap_or_else(|error| panic!("{file}: {error}"));
        if !is_for_tests(&syntax.attrs) {
            Reader { library: self, files, file, module }.visit_file(&syntax);
        }
    }

    /// The module that an import names, and then each one that a re-export leads on to.
    pub fn reached_by(&self, import: &Import) -> Vec<Path> {
        let (mut module, mut path) = (import.module.clone(), import.path.clone());
        let mut reached = Vec::new();
        while reached.len() < MOST_REEXPORTS {
            let rest = self.walk(&mut module, &path);
            reached.push(module.clone());
            let Some((name, rest)) = rest.split_first() else { break };
            let Some(target) = self.aliases.get(&(module.clone(), name.clone())) else { break };
            path = [target, rest].concat();
        }
        reached
    }

    /// Moves `module` along `path` for as long as that names modules, and returns the rest.
    fn walk<'a>(&self, module: &mut Path, path: &'a [String]) -> &'a [String] {
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.modules.contains(&joined(module, name)) => module.push(name.clone()),
                _ => return &path[index..],
            }
        }
        &[]
    }
}

fn joined(path: &[String], name: impl ToString) -> Path {
    [path, &[name.to_string()]].concat()
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut conditions = lists.filter(|list| list.path.is_ident("cfg")).map(|list| list.tokens.to_string());
    conditions.any(|condition| condition == "test" || condition.replace(' ', "").starts_with("all(test,"))
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

/// Adds one file to the library.
struct Reader<'a> {
    library: &'a mut Library,
    files: &'a Files,
    file: String,
    module: Path,
}

impl Reader<'_> {
    fn add(&mut self, path: Path, is_pub_use: bool) {
        self.library.imports.push(Import { file: self.file.clone(), module: self.module.clone(), path, is_pub_use });
    }

    /// A lone name is either the module's own, or came by a `use`.
    fn add_inline(&mut self, path: Path) {
        if path.len() > 1 {
            self.add(path, false);
        }
    }

    fn add_use(&mut self, prefix: &[String], tree: &UseTree, is_pub: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => return self.add_use(&joined(prefix, &step.ident), &step.tree, is_pub),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_use(prefix, tree, is_pub)),
            UseTree::Glob(_) => return self.add(joined(prefix, "*"), is_pub),
            UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
        };
        let alias = prefix.last().filter(|_| alias == "self").cloned().unwrap_or(alias.to_string());
        self.library.aliases.insert((self.module.clone(), alias), joined(prefix, name));
        self.add(joined(prefix, name), is_pub);
    }

    /// What a macro or an attribute is given has no syntax, so each run of `a::b` counts as a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Path::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 || !matches!(token, TokenTree::Ident(_)) {
                self.add_inline(std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.add_inline(path);
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        if !is_for_tests(attributes(item)) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        self.library.modules.insert(self.module.clone());
        match item.content {
            Some(_) => visit::visit_item_mod(self, item),
            None => self.library.add_file(self.files, self.module.clone()),
        }
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree, matches!(item.vis, Visibility::Public(_)));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_inline(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.add_tokens(tokens.clone());
    }

    /// `pub(in crate::a)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}
