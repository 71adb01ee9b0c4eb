//! The settings that limit a caller. Every source adds to them, so that none can undo another's.

use super::{Config, Grant, Setting, file::Source};
use crate::{
    android::activity::check_package,
    policy::{self, Policy},
    types::{Error, Result, Risk},
};

pub(super) const LISTS: [&str; 4] = ["allow", "deny", "ask", "app"];

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

impl Config {
    pub(super) fn record_limit(&mut self, name: &str, list: &str, source: &str) -> Result<()> {
        if items(list).next().is_none() && ["allow", "app"].contains(&name) {
            return Err(Error::invalid(format!("`{name}` is empty, which would allow nothing")));
        }
        items(list).filter(|_| name == "app").try_for_each(check_package)?;
        let (name, value, source) = (name.to_owned(), list.trim().to_owned(), source.to_owned());
        self.settings.push(Setting { name, value, in_effect: true, source });
        Ok(())
    }

    pub(crate) fn has_rule_about(&self, name: &str) -> bool {
        let lists = self.settings.iter().filter(|setting| LISTS.contains(&&*setting.name));
        policy::normalized(lists.flat_map(|setting| items(&setting.value))).iter().any(|other| other == name)
    }

    pub(super) fn add_grants(
        &mut self,
        grants: Vec<Grant>,
        file: &Source,
        is_project: bool,
        is_open_ended: fn(&str) -> bool,
    ) -> Result<()> {
        for grant in grants.into_iter().map(Grant::normalized) {
            let refuse = |error| file.refuse(&["approved"], &error);
            grant.package.iter().try_for_each(|package| check_package(package)).map_err(refuse)?;
            if grant.risk == Some(Risk::Root) || is_open_ended(&grant.operation) {
                return Err(refuse(Error::invalid("no approval can stand for root, for shell or for starting tasks")));
            }
            let risk = grant.risk.map(|risk| format!("up to {risk}"));
            let value = [Some(grant.operation.clone()), grant.package.clone(), risk].into_iter().flatten();
            let remark = if is_project { " (a project cannot approve)" } else { "" };
            self.settings.push(Setting {
                name: "approved".to_owned(),
                value: value.collect::<Vec<_>>().join(" "),
                in_effect: !is_project,
                source: file.place(&["approved"]) + remark,
            });
            self.grants.extend((!is_project).then_some(grant));
        }
        Ok(())
    }

    pub(crate) fn grants(&self) -> &[Grant] {
        &self.grants
    }

    pub(crate) fn limit(&self, mut policy: Policy) -> Policy {
        for Setting { name, value, .. } in &self.settings {
            policy = match name.as_str() {
                "allow" => policy.allow_only(items(value)),
                "deny" => policy.deny(items(value)),
                "ask" => policy.ask_before(items(value)),
                "app" => policy.only_apps(items(value)),
                _ => policy,
            };
        }
        policy
    }
}
