//! An agent's policy, as the user has configured it.

use std::path::PathBuf;

use crate::{configuration::Config, policy::Policy};

impl Config {
    /// [`Policy::agent`] in the configured safety mode and with the configured limits. The agent may read the files of
    /// the [project](Self::project), if there is one.
    pub fn agent_policy(&self, output_folder: impl Into<PathBuf>) -> Policy {
        let policy = self.apply_to(Policy::agent(output_folder));
        match self.project() {
            Some(project) => policy.project(project),
            None => policy,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::Operation,
        ops::files::Pull,
        types::{Decision, Risk},
    };

    #[test]
    fn an_agent_gets_the_configured_mode_limits_and_project() {
        let mut config = Config { project: Some("shop".into()), ..Config::default() };
        config.set("safety", "strict", "a test").unwrap();
        config.set("deny", "pull", "a test").unwrap();

        let policy = config.agent_policy("out");
        assert!(policy.is_agent());
        assert_eq!(policy.agent_project, Some("shop".into()));
        assert_eq!(policy.decide(Risk::Modify), Decision::Refuse);
        assert!(!policy.offers(Pull::INFO));
    }
}
