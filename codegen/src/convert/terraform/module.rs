//! Reads a module, with the files around it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::order::{self, Entry};
use super::{overrides, resource};
use crate::convert::catalog::Key;
use crate::convert::comments::Comments;
use crate::convert::files::{self, Gathered, Sources};
use crate::convert::iterators;
use crate::convert::program::Copies;
use crate::convert::rust::Remark;
use crate::convert::schemas::Need;
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::input::hcl::requirements::Providers;
use crate::input::hcl::{self, Block, Kind, Node, placed};
use crate::model::short_source;
use crate::paths;

/// A module as it was read.
pub(in crate::convert) struct Module {
    pub root: PathBuf,
    /// Those that are converted, and then the override files.
    pub(super) files: Vec<SourceFile>,
    /// For each file that is converted, the comment at its top.
    pub(super) headers: Vec<Vec<Remark>>,
    pub(super) comments: Comments,
    pub(super) entries: Vec<Entry>,
    pub(super) providers: Providers,
    /// The kinds and labels of the blocks that an override file adds to.
    pub(super) overridden: HashSet<Vec<String>>,
    /// Their paths start in the stack's folder.
    pub copies: Copies,
    /// In an app, the local modules that it calls and what those read. They are not among `copies`.
    pub shared: BTreeSet<PathBuf>,
    pub warnings: Vec<Error>,
}

impl Module {
    /// `paths` are in one folder; at least one. `in_app` has the name of its part, and the states that
    /// move with their stacks.
    pub fn read(paths: &[PathBuf], in_app: Option<(&str, &[PathBuf])>) -> Result<Self> {
        let (overrides, own): (Vec<_>, Vec<_>) = paths.iter().partition(|it| hcl::is_override(it));
        let (mut files, mut blocks, mut headers) = (Vec::new(), Vec::new(), Vec::new());
        let (mut comments, mut warnings) = (Comments::default(), Vec::new());
        for path in own {
            let mut file = SourceFile::load(path)?;
            let had_crlf = file.text.contains("\r\n");
            let parsed = hcl::parse(&mut file, files.len())?;
            if had_crlf && parsed.has_heredoc {
                let message = "lines end in CRLF here, and will end in LF in the text of heredocs";
                warnings.push(Error::at(file.place(), message));
            }
            headers.push(comments.add(parsed.comments, &parsed.blocks, file.text.len()));
            blocks.extend(parsed.blocks);
            files.push(file);
        }
        if blocks.is_empty() {
            let message = "there is nothing to convert here";
            return Err(Error::at(Place::file(&paths[0]), message));
        }
        let converted = blocks.len();
        for path in overrides {
            let message = "an override file is copied, not converted, and goes on overriding";
            warnings.push(Error::at(Place::file(path), message));
            let mut file = SourceFile::load(path)?;
            blocks.extend(hcl::parse(&mut file, files.len())?.blocks);
            files.push(file);
        }
        blocks.iter_mut().for_each(iterators::spell_out);
        let root = paths::join(&paths::absolute(&paths[0]), Path::new(".."));
        let Gathered {
            copies,
            shared,
            warnings: about_files,
            ..
        } = files::gather(Sources {
            root: &root,
            files: &files,
            blocks: &mut blocks,
            states: in_app.map(|(_, states)| states),
            part: in_app.map(|(name, _)| name),
        })?;
        warnings.extend(about_files);
        let overriding = blocks.split_off(converted);
        let overridden = overrides::lend(&overriding, &mut blocks);
        let arranged =
            Providers::of(&blocks).and_then(|it| Ok((order::entries(blocks, &it, &comments)?, it)));
        let (entries, providers) = arranged.map_err(|fault| placed(&files, fault))?;
        Ok(Self {
            root,
            files,
            headers,
            comments,
            entries,
            providers,
            overridden,
            copies,
            shared,
            warnings,
        })
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = &Block> + Clone {
        self.entries.iter().map(|entry| &entry.block)
    }

    /// The folder of the module that a block calls, if the stacks of an app share that.
    pub(super) fn callee(&self, block: &Block) -> Option<PathBuf> {
        let source = block.body.get("source")?.text()?;
        let is_local = source.starts_with("./") || source.starts_with("../");
        let folder = paths::join(&self.root, Path::new(source));
        (block.kind == "module" && is_local && self.shared.contains(&folder)).then_some(folder)
    }

    /// The types and the functions that it would use.
    pub fn wanted(&self) -> Vec<Key> {
        let types = self.blocks().flat_map(|it| it.body.blocks().chain([it]));
        let mut wanted: Vec<Key> = (types.filter_map(|block| self.providers.key(block)))
            .chain(self.blocks().filter_map(resource::manifest_kind))
            .chain(
                self.blocks()
                    .filter_map(|it| self.callee(it).map(Key::Module)),
            )
            .collect();
        let values = self.blocks().flat_map(|it| it.body.values());
        values.for_each(|it| self.add_functions(it, &mut wanted));
        wanted
    }

    fn add_functions(&self, node: &Node, wanted: &mut Vec<Key>) {
        if let Kind::Call { name, .. } = &node.kind
            && let ["provider", provider, function] = Vec::from_iter(name.split("::"))[..]
        {
            wanted.extend(
                self.providers
                    .key_in(provider, &crate::model::function_id(function)),
            );
        }
        (node.children().into_iter()).for_each(|it| self.add_functions(it, wanted));
    }

    /// Which version of each provider it asks for.
    pub fn needs(&self) -> Vec<Need> {
        let lock_file = SourceFile::load(&self.root.join(".terraform.lock.hcl")).ok();
        let locks = lock_file.and_then(|mut file| hcl::parse_body(&mut file).ok());
        let need = |[_, source, constraint]: [String; 3]| {
            let key = short_source(&source).to_lowercase();
            let is_it = |it: &&Block| short_source(&it.labels.concat()).to_lowercase() == key;
            let lock = locks.iter().flat_map(|it| it.blocks()).find(is_it);
            Need {
                locked: lock.and_then(|it| Some(it.body.get("version")?.text()?.to_owned())),
                key,
                source,
                constraint,
            }
        };
        self.providers.all().map(need).collect()
    }
}
