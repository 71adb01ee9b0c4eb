//! Evaluating a running flow's expressions and scripts, on a thread where they may block.

use std::sync::{Arc, Mutex};

use android_ctl_core::{Result, Session, catalog::CallOptions};
use tokio::{runtime::Handle, sync::watch, task::spawn_blocking};

use super::{Runner, Scope};
use crate::{
    flow::{
        Step, Variables,
        resolve::Resolver,
        script::{Host, Scripts, interruption},
        variables::COPIED,
        yaml::{Node, Text},
    },
    locked,
};

/// Dropping it stops the script that is running.
pub(super) struct ScriptRunner {
    scripts: Arc<Mutex<Scripts>>,
    _is_wanted: watch::Sender<()>,
}

impl ScriptRunner {
    pub(super) fn new(session: &Session, options: &CallOptions) -> Self {
        let (sender, flow) = watch::channel(());
        let host = Host { session: session.clone(), options: options.clone(), runtime: Handle::current(), flow };
        Self { scripts: Arc::new(Scripts::running(host).into()), _is_wanted: sender }
    }

    pub(super) fn take_log(&self) -> Vec<String> {
        locked(&self.scripts).take_log()
    }

    /// Returns from a group's steps to the group, which is at `depth`.
    pub(super) fn leave_scope(&self, depth: usize) {
        locked(&self.scripts).set_depth(depth);
    }
}

impl Runner<'_> {
    pub(super) fn set_copied(&mut self, text: Text) {
        self.copied = Some(text);
        locked(&self.scripts.scripts).note_copy();
    }

    async fn with_scripts<T: Send + 'static>(
        &self,
        scope: &Scope,
        work: impl FnOnce(&mut Scripts, &Variables) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let scripts = self.scripts.scripts.clone();
        let depth = scope.depth;
        let mut variables = scope.variables.clone();
        if let Some(copied) = &self.copied {
            variables.set(COPIED, copied.clone());
        }
        let job = spawn_blocking(move || {
            let mut scripts = locked(&scripts);
            scripts.set_depth(depth);
            work(&mut scripts, &variables)
        });
        job.await.map_err(|_| interruption())?
    }

    /// `node` is the value of `key`.
    pub(super) async fn resolve(&self, scope: &Scope, key: &str, node: &Node) -> Result<Node> {
        let key = key.to_owned();
        let node = node.clone();
        self.with_scripts(scope, move |scripts, variables| Ok(Resolver::new(variables, scripts).resolve(&key, &node)?))
            .await
    }

    pub(super) async fn with_env(&self, scope: &Scope, env: Option<&Node>) -> Result<Variables> {
        let Some(env) = env.cloned() else { return Ok(scope.variables.clone()) };
        self.with_scripts(scope, move |scripts, variables| Ok(Resolver::new(variables, scripts).with_env(Some(&env))?))
            .await
    }

    pub(super) async fn run_script(&self, step: &Step, scope: &Scope, env: Option<&Node>) -> Result<()> {
        let Some(file) = step.script.clone() else { return Ok(()) };
        let scope = Scope { variables: self.with_env(scope, env).await?, ..scope.clone() };
        self.with_scripts(&scope, move |scripts, variables| scripts.run_file(&file, variables)).await
    }
}
