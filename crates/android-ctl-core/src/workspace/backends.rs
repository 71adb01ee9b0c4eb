//! Choosing among adb, Shizuku and root, all for one phone.

use std::{sync::Arc, time::Duration};

use android_ctl_support::text::{shown, word};
use async_trait::async_trait;
use tokio::sync::OnceCell;

use super::AdbConnector;
use crate::{
    backend::{BackendKind, DeviceBackend, Privilege},
    engine::Options,
    transport::{
        Connector,
        adb::{AdbBackend, AdbServer},
        relay::{RelayBackend, Rish, Su, THIS_PHONE, is_on_a_phone},
    },
    types::{Check, Code, DeviceEntry, Error, Result},
};

/// A backend gives up this much sooner than a command, so that an unanswered prompt is not reported as a timeout.
const TIMEOUT_MARGIN: Duration = Duration::from_millis(500);

/// Connects through the backend that the [`Config`](crate::config::Config) names, and lets a device change to another.
///
/// Whether the phone is the one that this runs on, or one behind adb, is settled here once. No backend falls back on
/// another, which could lead to another phone.
pub struct Backends {
    adb: AdbConnector,
    link: OnceCell<Arc<AdbBackend>>,
    initial: BackendKind,
    is_local: bool,
    timeout: Duration,
}

impl Backends {
    /// For the device that `adb` was made for. On a phone, that phone is meant unless another is named.
    pub fn new(adb: AdbConnector, options: &Options) -> Self {
        let initial = options.config.backends().first().copied().unwrap_or(BackendKind::Auto);
        let is_local = is_on_a_phone()
            && match initial {
                BackendKind::Adb => false,
                BackendKind::Auto if adb.names_no_device() => Rish::find().is_ok(),
                _ => adb.names_no_device() || adb.names(THIS_PHONE),
            };
        let timeout = options.command_limit().saturating_sub(TIMEOUT_MARGIN);
        Self { adb, link: OnceCell::new(), initial, is_local, timeout }
    }

    /// The one connection through adb, so that every backend reaches the same phone.
    async fn link(&self) -> Result<Option<Arc<AdbBackend>>> {
        if self.is_local {
            return Ok(None);
        }
        self.link.get_or_try_init(|| async { self.adb.bind().await.map(Arc::new) }).await.cloned().map(Some)
    }

    async fn shizuku(&self) -> Result<RelayBackend> {
        let rish = Rish::find()?;
        if !self.is_local {
            return Err(Error::new(Code::Unsupported, "this device is reached through adb, which Shizuku cannot use")
                .with_hint("start with `--backend shizuku`, and name no device"));
        }
        RelayBackend::connect(BackendKind::Shizuku, rish, None, self.timeout).await
    }

    async fn check_shizuku(&self) -> Result<String> {
        let script = shown(&Rish::find()?.script);
        Ok(match self.shizuku().await?.identity().privilege {
            Privilege::Root => format!("{script} gives root, so it is used only when named"),
            Privilege::Shell => format!("{script} gives the shell user's rights"),
        })
    }

    /// Root is asked for only if the session starts with it. Asking shows a prompt, and an agent needs approval.
    async fn check_root(&self) -> Result<String> {
        let link = tokio::time::timeout(self.timeout, self.link()).await.ok().and_then(Result::ok);
        let link = link.ok_or_else(|| Error::new(Code::NoDevice, "there is no device to look for su on"))?;
        if link.as_ref().is_some_and(|adb| adb.identity().privilege == Privilege::Root) {
            return Ok("adbd runs as root".to_owned());
        }
        let su = tokio::time::timeout(self.timeout, Su::new(link).locate()).await;
        let su = su.map_err(|_| Error::new(Code::Timeout, "the device did not say whether it has su"))??;
        if self.initial != BackendKind::Root {
            return Ok(format!("{} is there; with `--backend root`, this check runs it", word(&su)));
        }
        self.connect_through(BackendKind::Root).await.map(|_| format!("{} grants root", word(&su)))
    }
}

fn no_adb_here() -> Error {
    Error::new(Code::Unsupported, "this device is the phone that android-ctl runs on, and is reached without adb")
        .with_hint("start with `--backend adb`, which needs Termux's android-tools and wireless debugging")
}

#[async_trait]
impl Connector for Backends {
    async fn devices(&self) -> Result<Vec<DeviceEntry>> {
        if self.is_local { Ok(vec![DeviceEntry::new(THIS_PHONE, "device")]) } else { self.adb.devices().await }
    }

    async fn connect(&self) -> Result<Arc<dyn DeviceBackend>> {
        self.connect_through(self.initial).await
    }

    async fn connect_through(&self, backend: BackendKind) -> Result<Arc<dyn DeviceBackend>> {
        Ok(match backend {
            BackendKind::Shizuku => Arc::new(self.shizuku().await?),
            BackendKind::Auto if self.is_local => match self.shizuku().await? {
                shizuku if shizuku.identity().privilege == Privilege::Shell => Arc::new(shizuku),
                _ => {
                    return Err(Error::new(Code::Denied, "Shizuku runs as root here, and `auto` never gains root")
                        .with_hint("name it with `--backend shizuku`, or start Shizuku through wireless debugging"));
                }
            },
            BackendKind::Auto | BackendKind::Adb => self.link().await?.ok_or_else(no_adb_here)?,
            BackendKind::Root => {
                let link = self.link().await?;
                Arc::new(RelayBackend::connect(backend, Su::new(link.clone()), link, self.timeout).await?)
            }
        })
    }

    async fn checks(&self) -> Vec<Check> {
        let mut checks = if self.is_local {
            vec![Check::new("adb", Err(no_adb_here())).optional()]
        } else {
            self.adb.checks().await
        };
        let needed = match self.initial {
            BackendKind::Auto if self.is_local => BackendKind::Shizuku,
            initial => initial,
        };
        let others = [(BackendKind::Shizuku, self.check_shizuku().await), (BackendKind::Root, self.check_root().await)];
        for (backend, finding) in others {
            // A later check explains why the device cannot be reached.
            let is_absent = backend == BackendKind::Root && !self.is_local && !self.link.initialized();
            let check = Check::new(backend.to_string(), finding);
            checks.push(if backend == needed && !is_absent { check } else { check.optional() });
        }
        checks
    }

    fn adb_server(&self) -> Option<&AdbServer> {
        self.adb.adb_server().filter(|_| !self.is_local)
    }
}
