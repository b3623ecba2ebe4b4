//! Finding the commit to compare with.

use anyhow::Result;
use evmgate_project::Problem;

use super::Repository;

impl Repository {
    pub fn commit(&self, name: &str) -> Option<String> {
        self.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]).ok()
    }

    /// As recorded, even where a shallow clone lacks them.
    fn parents_of_head(&self) -> Vec<String> {
        let commit = self.ask(["cat-file", "commit", "HEAD"]).unwrap_or_default();
        let header = commit.lines().take_while(|line| !line.is_empty());
        header.filter_map(|line| line.strip_prefix("parent ")).map(str::to_owned).collect()
    }

    /// On GitHub, a pull request is checked out as a merge whose first parent is the tip of the base branch.
    fn base_of_test_merge(&self, name: &str) -> Option<String> {
        let variable = |name: &str| std::env::var(name).ok();
        let branch = variable("GITHUB_BASE_REF")?;
        let is_test_merge =
            variable("GITHUB_REF")?.ends_with("/merge") && variable("GITHUB_SHA") == self.commit("HEAD");
        let names_branch = name == branch || name.ends_with(&format!("/{branch}"));
        match &self.parents_of_head()[..] {
            [first, _] if is_test_merge && names_branch => self.commit(first),
            _ => None,
        }
    }

    /// The commit at which `HEAD` left the history of `name`.
    pub fn merge_base(&self, name: &str) -> Result<String> {
        let problem = |cause: String, help: String| Problem::new(&self.root, cause, help);
        if self.commit("HEAD").is_none() {
            let help = "make the first commit, or leave out `--base`";
            return Err(problem("there is no commit to compare with yet".into(), help.into()).into());
        }
        let commit = self.commit(name).or_else(|| self.commit(&format!("origin/{name}")));
        let common = commit.as_ref().and_then(|commit| {
            let as_parent = || self.parents_of_head().into_iter().find(|parent| parent == commit);
            self.ask(["merge-base", commit, "HEAD"]).ok().or_else(as_parent)
        });
        if let Some(base) = common.or_else(|| self.base_of_test_merge(name)) {
            return Ok(base);
        }
        let is_shallow = self.ask(["rev-parse", "--is-shallow-repository"])? == "true";
        let branch = name.strip_prefix("origin/").unwrap_or(name);
        let wanted = match branch {
            _ if branch.contains(['~', '^']) => String::new(),
            id if id.len() >= 40 && id.chars().all(|digit| digit.is_ascii_hexdigit()) => format!(" {id}"),
            _ => format!(" {branch}:refs/remotes/origin/{branch}"),
        };
        let fetch = format!("`git fetch {}origin{wanted}`", if is_shallow { "--unshallow " } else { "" });
        Err(match commit {
            None => problem(format!("this clone has no commit `{name}`"), format!("check the name, or run {fetch}")),
            Some(_) if is_shallow => {
                problem(format!("this clone is too shallow to show where `HEAD` left `{name}`"), format!("run {fetch}"))
            }
            Some(_) => problem(
                format!("`HEAD` and `{name}` have no history in common"),
                "name the branch that this one will be merged into".into(),
            ),
        }
        .into())
    }
}
