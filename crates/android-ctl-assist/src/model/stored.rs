//! Where the choice of a model comes from: the environment, or a file of the user's. A project cannot make it.

use std::{path::Path, time::Duration};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::{FileError, JsonFile};
use serde::{Deserialize, Serialize};

use super::{Model, Provider};

#[derive(Serialize, Deserialize)]
struct Stored {
    provider: Provider,
    name: String,
    url: String,
    key: Option<String>,
    timeout_seconds: u64,
}

fn file(state_folder: &Path) -> JsonFile<Stored> {
    JsonFile::flat(state_folder.join("model.json"))
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Model {
    /// The one that `ANDROID_CTL_MODEL` and its companions describe, or else the one that is saved in this folder.
    pub fn chosen(state_folder: Option<&Path>) -> Result<Option<Self>> {
        let own = |suffix: &str| variable(&format!("ANDROID_CTL_MODEL{suffix}"));
        let Some(name) = own("") else { return state_folder.map_or(Ok(None), Self::saved) };
        let provider =
            own("_PROVIDER").ok_or_else(|| Error::invalid("ANDROID_CTL_MODEL needs ANDROID_CTL_MODEL_PROVIDER"))?;
        let model = Self::new(provider.parse()?, &name, own("_URL").as_deref())?;
        Ok(Some(Self { is_from_variables: true, ..model.key(&own("_KEY").unwrap_or_default())? }))
    }

    /// The same, and it is an error if there is none.
    pub fn required(state_folder: Option<&Path>) -> Result<Self> {
        Self::chosen(state_folder)?.ok_or_else(|| {
            Error::new(Code::Unsupported, "that needs a language model, and none is set")
                .with_hint("the user can set one with `android-ctl model set`, or in the dashboard")
        })
    }

    fn saved(state_folder: &Path) -> Result<Option<Self>> {
        let stored = match file(state_folder).load() {
            Ok(Some(stored)) => stored,
            Ok(None) => return Ok(None),
            Err(error @ (FileError::Damaged(_) | FileError::Newer(_))) => {
                return Err(Error::from(error).with_hint("set the model again"));
            }
            Err(error) => return Err(error.into()),
        };
        let model =
            Self::new(stored.provider, &stored.name, Some(&stored.url))?.key(&stored.key.unwrap_or_default())?;
        Ok(Some(model.timeout(Duration::from_secs(stored.timeout_seconds))))
    }

    /// Saves it where only the user can read it. Without a key of its own, it keeps the saved one if its address is the same.
    pub fn save(&self, state_folder: &Path) -> Result<()> {
        let earlier = Self::saved(state_folder).ok().flatten().filter(|earlier| earlier.url == self.url);
        let stored = Stored {
            provider: self.provider,
            name: self.name.clone(),
            url: self.url.to_string(),
            key: self.key.clone().or(earlier.and_then(|earlier| earlier.key)),
            timeout_seconds: self.timeout.as_secs(),
        };
        Ok(file(state_folder).save(&stored)?)
    }

    /// Deletes the saved model, with its key.
    pub fn forget(state_folder: &Path) -> Result<()> {
        Ok(file(state_folder).remove()?)
    }
}
