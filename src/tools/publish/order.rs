//! What is asked of `publish`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::engine::archive::{Record, Store, Supersedes};
use crate::engine::diagnostic::{Problem, Result};
use crate::host::clock;

#[derive(clap::Args)]
pub struct Order {
    /// Files or folders of results; they are never changed
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// The run's name, which starts every address in it
    #[arg(long)]
    pub name: String,
    /// The version of the rules to seal with it [default: the only one in methodology/]
    #[arg(long, value_name = "VERSION")]
    pub methodology: Option<String>,
    /// A name for readers
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// What sort of run it is, for gates and the column `_kind`
    #[arg(long, value_name = "WORD")]
    pub kind: Option<String>,
    /// Anything else worth recording, such as the hardware; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub meta: Vec<(String, String)>,
    /// Refuse unless the default table reads this many rows
    #[arg(long, value_name = "N")]
    pub expect_rows: Option<usize>,
    /// Mark the rows as made up, so that they can establish nothing
    #[arg(long)]
    pub illustrative: bool,
    /// The run that this one corrects; it stays published
    #[arg(long, value_name = "RUN", requires = "reason")]
    pub supersedes: Option<String>,
    /// What was wrong with the superseded run
    #[arg(long, value_name = "TEXT", requires = "supersedes")]
    pub reason: Option<String>,
    #[command(flatten)]
    pub fields: Fields,
    /// Publish even what looks like an API key or a private key
    #[arg(long)]
    pub allow_secrets: bool,
    /// Sign the run with this OpenSSH private key
    #[arg(long, value_name = "KEY")]
    pub sign: Option<PathBuf>,
    /// List the files, fields and figures that would go out, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Fields {
    /// Publish only these fields, and no attachment that is not named
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    pub keep: Vec<String>,
    /// Publish all but these fields, and no attachment that is not named
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    pub drop: Vec<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => {
            Ok((key.trim().to_owned(), value.to_owned()))
        }
        _ => Err("write it as KEY=VALUE"),
    }
}

impl Order {
    /// The record, as yet without its sources.
    pub(super) fn record(&self, methodology: Option<&str>, store: &Store) -> Result<Record> {
        let mut meta = BTreeMap::new();
        for (key, value) in &self.meta {
            if meta.insert(key.clone(), value.clone()).is_some() {
                return Err(Problem::cannot_run(format!("`--meta {key}` is given twice"))
                    .help("give each key once"));
            }
        }
        Ok(Record {
            name: self.name.clone(),
            title: self.title.clone(),
            kind: self.kind.clone(),
            date: clock::date_to_record()?,
            methodology: methodology.map(str::to_owned),
            supersedes: self.supersedes.as_ref().map(|old| self.link_to(old, store)).transpose()?,
            illustrative: self.illustrative,
            meta,
            ..Record::default()
        })
    }

    fn link_to(&self, old: &str, store: &Store) -> Result<Supersedes> {
        let reason = self.reason.as_deref().unwrap_or_default().trim();
        if reason.is_empty() {
            return Err(Problem::cannot_run("the reason is empty")
                .help("say what was wrong; readers will see it"));
        }
        if old == self.name {
            return Err(Problem::cannot_run(format!("the run `{old}` cannot supersede itself"))
                .help("give the corrected run a new `--name`"));
        }
        let run = store.get(old)?;
        if let Some(next) = run.superseded_by.as_ref().filter(|next| next.run != self.name) {
            return Err(Problem::cannot_run(format!(
                "`{old}` is already superseded by `{}`",
                next.run
            ))
            .help(format!("supersede the newer run: `--supersedes {}`", next.run)));
        }
        Ok(Supersedes {
            run: old.to_owned(),
            hash: run.hash().to_owned(),
            reason: reason.to_owned(),
        })
    }
}
