//! A contract with all that it imports, and what a name means there.

use std::collections::{BTreeSet, HashMap};

use evmgate_project::SourceFile;

use super::declarations::{Field, Function, Namespace, is_elementary};
use super::syntax::{Parser, Statement};

/// By file and contract.
type Lineages<'a> = HashMap<(usize, &'a str), Vec<&'a Namespace>>;

pub struct Program<'a> {
    files: &'a [SourceFile],
    /// What the files declare outside contracts.
    outer: Vec<&'a Namespace>,
    contracts: HashMap<&'a str, Vec<&'a Namespace>>,
    /// By file and alias, the original name.
    aliases: HashMap<(usize, &'a str), &'a str>,
    /// By name, the scopes with such a function or variable whose code can be a part of the contract's.
    holders: HashMap<&'a str, Vec<&'a Namespace>>,
    /// The contract, then its bases, in the order in which they override each other.
    pub lineage: Vec<&'a Namespace>,
}

/// Of several functions with the same parameters, the first overrides the others.
fn without_overridden<'a>(functions: impl Iterator<Item = &'a Function>) -> Vec<&'a Function> {
    let mut seen = BTreeSet::new();
    // One type can be written as `Pool.Key` and as `Key`.
    let types = |it: &'a Function| Vec::from_iter(it.parameters.iter().map(|it| it.kind.last()));
    functions.filter(|function| seen.insert((&function.name, types(function)))).collect()
}

impl<'a> Program<'a> {
    /// `namespaces` are in the order of their files' paths.
    pub fn new(files: &'a [SourceFile], namespaces: Vec<&'a Namespace>, file: usize, name: &str) -> Self {
        let (outer, named): (Vec<_>, Vec<_>) = namespaces.into_iter().partition(|it| it.name.is_empty());
        let aliases = outer.iter().flat_map(|it| it.aliases.iter().map(|(alias, name)| ((it.file, &**alias), &**name)));
        let aliases = aliases.filter(|it| it.1 != "*").collect();
        let shared: Vec<_> =
            outer.iter().chain(named.iter().filter(|it| it.is_library && it.name != name)).copied().collect();
        let mut program =
            Self { files, outer, contracts: HashMap::new(), aliases, holders: HashMap::new(), lineage: Vec::new() };
        named.into_iter().for_each(|it| program.contracts.entry(&it.name).or_default().push(it));
        if let Some(contract) = program.contract(name, file) {
            program.lineage = program.linearize(contract, &mut HashMap::new());
        }
        for scope in program.lineage.iter().copied().chain(shared) {
            let names = scope.functions.iter().map(|it| &*it.name).chain(scope.fields.iter().map(|it| &*it.name));
            BTreeSet::from_iter(names)
                .into_iter()
                .for_each(|name| program.holders.entry(name).or_default().push(scope));
        }
        program
    }

    pub fn text(&self, file: usize) -> &'a str {
        &self.files[file].text
    }

    pub fn declares(&self, name: &str) -> bool {
        self.holders.contains_key(name)
    }

    /// Whether overridden or not, and in any library.
    pub fn all_functions(&self, name: &str) -> impl Iterator<Item = &'a Function> {
        self.holders.get(name).into_iter().flatten().flat_map(|it| &it.functions).filter(move |it| it.name == name)
    }

    /// Each with its file.
    pub fn all_fields(&self, name: &str) -> impl Iterator<Item = (&'a Field, usize)> {
        let scopes = self.holders.get(name).into_iter().flatten();
        scopes.flat_map(|scope| scope.fields.iter().map(|it| (it, scope.file))).filter(move |it| it.0.name == name)
    }

    /// Solidity's order, C3: each contract comes before its bases, and a later base before an earlier one.
    fn linearize(&self, contract: &'a Namespace, done: &mut Lineages<'a>) -> Vec<&'a Namespace> {
        if let Some(lineage) = done.get(&(contract.file, &*contract.name)) {
            return lineage.clone();
        }
        done.insert((contract.file, &contract.name), Vec::new());
        let bases: Vec<_> = contract.bases.iter().filter_map(|it| self.contract(&it.name, contract.file)).collect();
        let mut lists: Vec<Vec<_>> = bases.iter().rev().map(|base| self.linearize(base, done)).collect();
        lists.push(bases.into_iter().rev().collect());
        let mut lineage = vec![contract];
        let waits = |head: &Namespace, list: &Vec<&Namespace>| list.iter().skip(1).any(|it| std::ptr::eq(*it, head));
        while let Some(&next) =
            lists.iter().filter_map(|it| it.first()).find(|head| !lists.iter().any(|list| waits(head, list)))
        {
            lists.iter_mut().for_each(|list| list.retain(|it| !std::ptr::eq(*it, next)));
            lineage.push(next);
        }
        done.insert((contract.file, &contract.name), lineage.clone());
        lineage
    }

    /// The name under which something was declared, and whether `file` imports it under another.
    pub fn original<'n>(&self, name: &'n str, file: usize) -> (&'n str, bool)
    where
        'a: 'n,
    {
        self.aliases.get(&(file, name)).map_or((name, false), |&original| (original, true))
    }

    /// The contract, library or interface that a name means in a file.
    pub fn contract(&self, name: &str, file: usize) -> Option<&'a Namespace> {
        let (name, is_imported) = self.original(name, file);
        self.contracts.get(name)?.iter().copied().min_by_key(|it| (it.file == file) == is_imported)
    }

    /// Where code of `contract` looks for a name, nearest first.
    fn scopes(&self, contract: &str, file: usize) -> impl Iterator<Item = &'a Namespace> {
        let is_inherited = self.lineage.iter().any(|it| it.name == contract);
        let library = self.contract(contract, file).filter(|_| !is_inherited);
        let outer = move |is_own: bool| self.outer.iter().copied().filter(move |it| (it.file == file) == is_own);
        let inherited = self.lineage.iter().copied().filter(move |_| is_inherited);
        inherited.chain(library).chain(outer(true)).chain(outer(false))
    }

    pub fn field(&self, name: &str, contract: &str, file: usize) -> Option<(&'a Field, &'a Namespace)> {
        let name = self.original(name, file).0;
        self.scopes(contract, file).find_map(|it| Some((it.fields.iter().find(|field| field.name == name)?, it)))
    }

    /// The overloads of a function, as code of `contract` would call them.
    pub fn functions(&self, name: &str, contract: &str, file: usize) -> Vec<&'a Function> {
        Self::named(self.original(name, file).0, self.scopes(contract, file))
    }

    fn named(name: &str, scopes: impl Iterator<Item = &'a Namespace>) -> Vec<&'a Function> {
        without_overridden(scopes.flat_map(|it| &it.functions).filter(|it| it.name == name))
    }

    /// For `Library.name` and `Base.name`, or with `skip` 1, for `super.name` in that base.
    pub fn functions_from(&self, name: &str, contract: &'a Namespace, skip: usize) -> Vec<&'a Function> {
        match self.lineage.iter().position(|it| std::ptr::eq(*it, contract)) {
            Some(place) => Self::named(name, self.lineage[place + skip..].iter().copied()),
            None => Self::named(name, std::iter::once(contract)),
        }
    }

    /// What `value.name` may call through `using`. Types are not known, so there can be too many.
    pub fn attached(&self, name: &str, contract: &str, file: usize) -> Vec<&'a Function> {
        let mut found: Vec<&'a Function> = Vec::new();
        for scope in self.scopes(contract, file).filter(|_| self.declares(name)) {
            for attached in &scope.attached {
                match self.contract(attached, scope.file) {
                    Some(library) => found.extend(library.functions.iter().filter(|it| it.name == name)),
                    None if attached == name => found.extend(self.functions(name, "", scope.file)),
                    None => {}
                }
            }
        }
        let mut seen = BTreeSet::new();
        found.retain(|it| seen.insert((it.file, it.header.start)));
        found
    }

    /// The functions that stand for operators, as after `using {add as +} for Price global`.
    pub fn operators(&self) -> impl Iterator<Item = &'a str> {
        self.outer.iter().flat_map(|scope| &scope.operators).map(|name| &**name)
    }

    /// All that can be called from outside once it is deployed.
    pub fn entries(&self) -> Vec<&'a Function> {
        let mut all = without_overridden(self.lineage.iter().flat_map(|it| &it.functions));
        all.retain(|it| it.is_entry && it.name != "constructor");
        all
    }

    /// The names that are in use, so that one which is not can have been renamed.
    pub fn names(&self) -> BTreeSet<String> {
        let declared = self.holders.keys().map(|&name| name.to_owned());
        let entries = self.entries().into_iter().map(|it| format!("{}:", it.name));
        let all = self.contracts.values().flatten().chain(&self.outer);
        let members = all.flat_map(|it| it.members.iter().chain(it.functions.iter().map(|it| &it.name)));
        let contracts = self.contracts.keys().map(|&name| name.to_owned());
        declared.chain(entries).chain(contracts).chain(members.map(|name| format!(".{name}"))).collect()
    }

    pub fn body(&self, function: &'a Function) -> &'a Statement {
        function.body.get_or_init(|| Parser::new(self.text(function.file), function.braces.clone()).statement())
    }
}

impl Function {
    /// Whether an ABI signature, such as `pay(address,(uint8,bool)[])`, can be this function's.
    pub fn has_signature(&self, signature: &str) -> bool {
        let (name, list) = signature.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or_default();
        let mut open = 0;
        let is_separator = |c: char| {
            open += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && open == 0
        };
        let types: Vec<&str> = list.split(is_separator).filter(|it| !it.is_empty()).collect();
        let fits = |(kind, abi): (&Vec<String>, &&str)| {
            kind.iter().any(|it| it == "[") == abi.ends_with(']')
                && kind.first().is_none_or(|it| !is_elementary(it) || abi.split('[').next() == Some(it))
        };
        // The fallback's parameter is in no signature.
        name == self.name
            && (name == "fallback"
                || types.len() == self.parameters.len()
                    && self.parameters.iter().map(|it| &it.kind).zip(&types).all(fits))
    }
}
