//! The sources of a project that is not on the disk yet, as `add` would have pinned each of them.

use std::path::{Path, PathBuf};

use toml_edit::{ArrayOfTables, DocumentMut, Item, value};

use super::obtain::Obtained;
use super::{OnLearning, fetch, record, rules, store};
use crate::config::{FILE_NAME, Source};
use crate::error::{Error, Result};
use crate::input::{Input, SourceFile};
use crate::model::{Model, ModuleSource};
use crate::paths;
use crate::project::Project;
use crate::project::batch::Batch;
use crate::project::pipeline::{self, Prepared};
use crate::read::module::declared::{Declared, ProviderSchemas};
use crate::read::{Schemas, learnt};
use crate::write::Output;

/// A whole schema that the project could have.
pub(crate) struct Offer {
    pub source: Source,
    pub model: Model,
    supply: Supply,
}

enum Supply {
    /// The command has it: the source's table in the command's own pins, and its files.
    #[cfg_attr(not(feature = "bundle"), expect(dead_code))]
    Pinned(toml_edit::Table, Vec<SourceFile>),
    Obtained(Box<Obtained>),
}

/// An offer that is cut down to what the project uses.
pub(crate) struct Selection {
    pub source: Source,
    pub prepared: Prepared,
    supply: Supply,
}

fn new_source(home: &Path, name: &str, crate_name: String, provider: Option<String>) -> Source {
    let inside = |folder: &str| paths::join(home, &Path::new(folder).join(name));
    Source {
        name: name.to_owned(),
        files: vec![inside("schemas")],
        out: inside("generated"),
        crate_name,
        provider,
        // Only what is used gets generated.
        features: Some(false),
        ..Source::default()
    }
}

fn including(source: Source, names: &[String]) -> Source {
    Source {
        include: names.iter().map(|it| globset::escape(it)).collect(),
        ..source
    }
}

impl Offer {
    /// The command's own pins that are `wanted`, for a project in `home`.
    #[cfg(feature = "bundle")]
    pub fn pinned(home: &Path, wanted: impl Fn(&Source) -> bool) -> Result<Vec<Self>> {
        use crate::project::bundle;

        let pins: DocumentMut = (bundle::PINS.parse())
            .map_err(|cause| Error::new(format!("the command's pins are damaged: {cause}")))?;
        let mut tables = pins["source"].as_array_of_tables().into_iter().flatten();
        let offer = |(pin, model, files): (Source, Model, Vec<SourceFile>)| {
            let table = tables.find(|it| it["name"].as_str() == Some(&pin.name));
            // `k8s` is the name of the library, which a project may get later.
            let own = match &pin.provider {
                Some(_) => new_source(home, &pin.name, pin.crate_name.clone(), None),
                None => new_source(home, "cluster", "ironform-cluster".to_owned(), None),
            };
            let source = Source {
                name: own.name,
                files: own.files,
                out: own.out,
                crate_name: own.crate_name,
                features: own.features,
                ..pin
            };
            let supply = Supply::Pinned(table.cloned().unwrap_or_default(), files);
            Self {
                source,
                model,
                supply,
            }
        };
        Ok(bundle::whole(wanted)?.into_iter().map(offer).collect())
    }

    #[cfg(not(feature = "bundle"))]
    pub fn pinned(_: &Path, _: impl Fn(&Source) -> bool) -> Result<Vec<Self>> {
        Err(Error::new("this build of Ironform has no schemas in it")
            .help("build it with the `bundle` feature"))
    }

    /// Schemas from the user's files. `provider` picks one of a dump.
    pub fn given(
        home: &Path,
        name: &str,
        provider: Option<String>,
        schemas: Schemas,
    ) -> Result<Self> {
        let prefix = if provider.is_some() { "provider-" } else { "" };
        let obtained = Obtained {
            schemas,
            named: Vec::new(),
            version: None,
            origin: None,
            chart: None,
            rules: None,
        };
        Self::of(
            new_source(home, name, format!("ironform-{prefix}{name}"), provider),
            obtained,
        )
    }

    /// The newest version of a provider that `constraint` allows, with its rules. `include` gives
    /// what will be selected of it, which is all that a huge one is asked about.
    pub fn fetched(
        home: &Path,
        name: &str,
        (provider, constraint): (&str, Option<&str>),
        include: &dyn Fn(&Model) -> Vec<String>,
        on_learning: OnLearning<'_>,
    ) -> Result<Self> {
        let help = "correct that, or give the provider's schema with `--schema`";
        let mut fetched =
            fetch::provider(provider, constraint, None).map_err(|it| it.help(help))?;
        let workspace = fetched.workspace.take();
        let crate_name = format!("ironform-provider-{name}");
        let source = new_source(home, name, crate_name, Some(provider.to_owned()));
        let mut offer = Self::of(source, Obtained::new(fetched)?)?;
        if let (Supply::Obtained(obtained), Some(workspace)) = (&mut offer.supply, workspace) {
            let source = including(offer.source.clone(), &include(&offer.model));
            let rules = rules::learn(&workspace, &source, &obtained.schemas, on_learning)?;
            obtained.rules = Some(rules);
        }
        Ok(offer)
    }

    /// A local module, whose copy will be in the folder `copy`.
    pub fn module(
        home: &Path,
        name: &str,
        (declared, copy): (&Declared, &Path),
        providers: &ProviderSchemas,
    ) -> Result<Self> {
        let snapshots = paths::join(home, Path::new("schemas"));
        let folder = ModuleSource::Folder(paths::relative(&snapshots, copy));
        let file = SourceFile {
            path: snapshots.join("interface of the module.json"),
            text: declared.interface(folder, providers)?.to_json(),
        };
        let in_folder = false;
        let obtained = Obtained::new(fetch::Fetched {
            inputs: vec![Input { file, in_folder }],
            version: None,
            origin: Some(paths::relative(home, copy)),
            workspace: None,
        })?;
        Self::of(
            new_source(home, name, format!("ironform-module-{name}"), None),
            obtained,
        )
    }

    fn of(mut source: Source, obtained: Obtained) -> Result<Self> {
        source.version.clone_from(&obtained.version);
        source.origin.clone_from(&obtained.origin);
        source.validate()?;
        Ok(Self {
            model: pipeline::read(&source, &obtained.schemas)?,
            source,
            supply: Supply::Obtained(Box::new(obtained)),
        })
    }

    /// `include` has the schema's names. If it is empty, all is kept.
    pub fn select(self, include: &[String]) -> Result<Selection> {
        let source = including(self.source, include);
        Ok(Selection {
            prepared: pipeline::prepare(&source, self.model)?,
            source,
            supply: self.supply,
        })
    }
}

/// Plans the crates, the snapshots and the `ironform.toml` of a new project in `home`. That file
/// starts with `settings`.
pub(crate) fn found(
    home: &Path,
    settings: String,
    selections: Vec<Selection>,
    mut batch: Batch,
) -> Result<Output> {
    let path = paths::join(home, Path::new(FILE_NAME));
    let mut file = SourceFile {
        path,
        text: settings,
    };
    let (mut snapshots, mut copies) = (Vec::new(), Vec::new());
    for Selection {
        mut source,
        prepared,
        supply,
    } in selections
    {
        match supply {
            Supply::Pinned(table, files) => {
                copies.extend(placed(&mut source, files));
                file.text += &pinned_table(home, &source, table);
                batch.add(&source, &prepared)?;
            }
            Supply::Obtained(obtained) => {
                let project = Project::parse(file)?;
                let (snapshot, prepared) =
                    store::take_snapshot(&project, &mut source, *obtained, None)?;
                file = record::with_source_in(&project.file, &project, &source)?;
                batch.add(&source, &prepared)?;
                snapshots.push(snapshot);
            }
        }
    }
    let mut output = batch.finish()?;
    (snapshots.into_iter()).try_for_each(|it| it.add_to(&mut output.plan))?;
    copies.push((file.path.clone(), Project::parse(file)?.file.text));
    (copies.into_iter()).try_for_each(|(path, text)| output.plan.create(&path, text))?;
    Ok(output)
}

/// Where each of the command's own files goes. They are snapshots already. A provider has a dump
/// and then its rules.
fn placed(source: &mut Source, files: Vec<SourceFile>) -> Vec<(PathBuf, String)> {
    if source.provider.is_none() {
        let inside = |it: SourceFile| (source.files[0].join(it.path), it.text);
        return files.into_iter().map(inside).collect();
    }
    source.files[0].set_extension("json");
    let paths = [source.files[0].clone(), learnt::beside(&source.files[0])];
    paths
        .into_iter()
        .zip(files.into_iter().map(|it| it.text))
        .collect()
}

/// The source as the command has it, with its patches, but with the project's paths and selection.
fn pinned_table(home: &Path, source: &Source, mut table: toml_edit::Table) -> String {
    let files = source.files.iter().map(|it| paths::relative(home, it));
    table["name"] = value(&source.name);
    table["files"] = value(toml_edit::Value::from_iter(files));
    table["out"] = value(paths::relative(home, &source.out));
    table["crate"] = value(&source.crate_name);
    table["features"] = value(false);
    table["include"] = record::list(source.include.iter().cloned()).map_or(Item::None, value);
    table.decor_mut().set_prefix("\n");
    let mut document = DocumentMut::new();
    document["source"] = Item::ArrayOfTables(ArrayOfTables::from_iter([table]));
    document.to_string()
}
