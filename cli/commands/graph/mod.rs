//! `evmgate graph`.

pub mod target;

use anyhow::{Result, anyhow, bail};
use evmgate_graph::Scores;
use evmgate_plugin_api::Function;
use evmgate_project::{Contract, Discovery};

use self::target::Target;
use crate::args::{GraphArgs, GraphFormat, Part};
use crate::host::Plugin;
use crate::listing::{self, ContractListing, FunctionListing};
use crate::paths::Paths;
use crate::places::Locator;
use crate::{Status, deployed, inputs, output, threads};

pub fn run(args: &GraphArgs) -> Result<Status> {
    let (deployed, target) = match deployed::target(&args.target, args.rpc_url.as_deref())? {
        Some((code, name)) => (Some(code), Target { paths: Vec::new(), name }),
        None => (None, Target::parse(&args.target)),
    };
    let paths = Paths::new(&target.paths)?;
    threads::configure(args.input.jobs)?;
    let discovery = deployed.map_or_else(|| inputs::discover(&target.paths, &args.input, &paths), Ok)?;
    inputs::report_problems(&discovery.problems, &paths);
    let detector = Plugin::graph()?;
    let candidates: Vec<&Contract> = discovery.contracts.iter().filter(|contract| target.may_be_in(contract)).collect();
    let listings =
        threads::map(candidates.len(), |index| list(candidates[index], &discovery, &target, args, &detector, &paths));
    let mut listings: Vec<_> = listings.into_iter().collect::<Result<_>>()?;
    listings.retain(|listing| target.name.is_none() || !listing.functions.is_empty());
    if listings.is_empty() && discovery.problems.is_empty() {
        bail!(
            "`{}` names no contract or public function that has bytecode; `evmgate --verbose` lists the contracts",
            args.target
        );
    }
    let text = match args.format {
        GraphFormat::Text => output::defuse(&listing::text(&listings)),
        GraphFormat::Dot => output::defuse(&listing::dot(&listings)),
        GraphFormat::Mermaid => listing::mermaid(&listings),
        GraphFormat::Json => output::json(&listings, false)?,
    };
    output::write(&text, args.output.as_deref())?;
    Ok(if discovery.problems.is_empty() { Status::Passed } else { Status::Incomplete })
}

fn list(
    contract: &Contract,
    discovery: &Discovery,
    target: &Target,
    args: &GraphArgs,
    detector: &Plugin,
    paths: &Paths,
) -> Result<ContractListing> {
    let shows = |part: Part| args.show.is_empty() || args.show.contains(&part);
    let locator = Locator::new(contract, &discovery.files);
    inputs::lift(contract).view(|view| {
        let mut sites = if shows(Part::Graphs) || shows(Part::Scores) {
            detector.with_host(|host| evmgate_graph::sites(view, host))
        } else {
            Vec::new()
        };
        sites.retain(|site| target.names(contract, site.value.function()));
        let score = |site| detector.with_host(|host| Scores::of(site, host)).map_err(|error| anyhow!(error));
        let scores = sites
            .iter()
            .map(|site| shows(Part::Scores).then(|| score(site)).transpose())
            .collect::<Result<Vec<_>>>()?;
        let context = listing::Context { locator: &locator, files: &discovery.files, boilerplate: args.boilerplate };
        let function = |function: &Function| {
            let own = sites.iter().zip(&scores).filter(|(site, _)| site.value.function().id == function.id);
            FunctionListing::new(
                function,
                shows(Part::Code),
                own.map(|(site, &scores)| context.site(site, scores, shows(Part::Graphs))).collect(),
                &context,
            )
        };
        Ok(ContractListing {
            contract: contract.name.clone(),
            path: paths.for_report(&discovery.files[contract.file].path),
            functions: view.functions.iter().filter(|it| target.names(contract, it)).map(function).collect(),
        })
    })
}
