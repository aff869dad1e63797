//! `recount generate`.

use clap::CommandFactory;
use schemars::schema_for;

use super::{Cli, Output, Verdict};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::document::FindingSpec;
use crate::engine::methodology::Methodology;
use crate::engine::project::Config;
use crate::host::Caller;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    product: Product,
}

#[derive(clap::Subcommand)]
enum Product {
    /// A completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// recount.sty, the LaTeX package that sets claims and views
    Latex,
    /// The manual page, in roff
    Man,
    /// A JSON Schema, for an editor to check TOML with
    Schema { file: Described },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Described {
    /// recount.toml
    Recount,
    /// A file in methodology/
    Methodology,
    /// The TOML in a finding's comment
    Finding,
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let mut text = Vec::new();
    let written = match args.product {
        Product::Completions { shell } => {
            clap_complete::generate(shell, &mut Cli::command(), "recount", &mut text);
            Ok(())
        }
        Product::Latex => {
            text.extend(latex_package(caller).bytes());
            Ok(())
        }
        Product::Man => manual(&mut text),
        Product::Schema { file } => {
            let schema = match file {
                Described::Recount => schema_for!(Config),
                Described::Methodology => schema_for!(Methodology),
                Described::Finding => schema_for!(FindingSpec),
            };
            serde_json::to_writer_pretty(&mut text, &schema).map_err(Into::into)
        }
    };
    written.map_err(|error| Problem::cannot_run(format!("cannot generate it: {error}")))?;
    output.print(String::from_utf8_lossy(&text));
    Ok(Verdict::Holds)
}

/// In a project that has a `url`, the package links each claim to the site.
fn latex_package(caller: &Caller) -> String {
    const PACKAGE: &str = include_str!("../../templates/latex/recount.sty");
    let project = caller.project().ok();
    let url = project.as_ref().and_then(|it| url::Url::parse(it.config.url.as_ref()?).ok());
    let Some(url) = url.filter(|url| !url.as_str().contains(['\\', '{', '}', '#'])) else {
        return PACKAGE.trim_end().to_owned();
    };
    let site = url.as_str().trim_end_matches('/').replace('%', "\\%");
    PACKAGE.trim_end().replace("\\recountsite{}", &format!("\\recountsite{{{site}/}}"))
}

/// One page, with a section for each command's options.
fn manual(page: &mut Vec<u8>) -> std::io::Result<()> {
    let cli = Cli::command().disable_help_subcommand(true);
    let whole = clap_mangen::Man::new(cli.clone());
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    whole.render_synopsis_section(page)?;
    whole.render_description_section(page)?;
    whole.render_options_section(page)?;
    whole.render_extra_section(page)?;
    for command in cli.get_subcommands() {
        let name = format!("recount {}", command.get_name());
        let part = clap_mangen::Man::new(command.clone().bin_name(&name).disable_help_flag(true));
        let mut section = Vec::new();
        part.render_synopsis_section(&mut section)?;
        part.render_description_section(&mut section)?;
        part.render_options_section(&mut section)?;
        let body = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
        page.extend(format!(".SH \"{}\"\n{body}", name.to_uppercase()).bytes());
    }
    Ok(())
}
