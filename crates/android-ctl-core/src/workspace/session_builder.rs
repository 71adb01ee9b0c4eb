//! Turning the name of a device, a group or `all` into sessions.

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use android_ctl_support::text::quoted;

use super::{AdbConnector, Backends, Fleet, Sessions, fleet::ALL};
use crate::{
    backend::warm::WarmLauncher,
    engine::{LastDevice, Options, Session},
    transport::Connector,
    types::{Code, Decision, DeviceEntry, Error, Result, Risk},
};

const VIRTUAL: &str = "virtual";

type OpenVirtual = dyn Fn(Options) -> Session + Send + Sync;
type AdjustOptions = dyn Fn(Options, Option<&str>) -> Options + Send + Sync;

/// Opens sessions by the names that a user gives: a serial, a profile, a group, a list with commas, `all` or `virtual`.
///
/// ```no_run
/// # use android_ctl_core::{Options, SessionBuilder};
/// # async fn batteries() -> android_ctl_core::Result<()> {
/// let fleet = SessionBuilder::new(Options::default().configured()?).fleet("all").await?;
/// let batteries = fleet.each(|device| device.battery()).await;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct SessionBuilder {
    options: Options,
    transport_id: Option<u64>,
    last: Option<LastDevice>,
    open_virtual: Option<Arc<OpenVirtual>>,
    requested_backend: Option<String>,
    adjust_options: Option<Arc<AdjustOptions>>,
    warm_command: Option<(PathBuf, Vec<OsString>)>,
}

impl SessionBuilder {
    /// Takes the options as they are, so call [`Options::configured`] first to apply the user's configuration.
    ///
    /// A real device uses the [default](crate::default_state_folder) state folder unless one was set.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            transport_id: None,
            last: None,
            open_virtual: None,
            requested_backend: None,
            adjust_options: None,
            warm_command: None,
        }
    }

    /// Uses [this adb connection](AdbConnector::transport_id) in place of the configured device.
    pub fn transport_id(self, id: u64) -> Self {
        Self { transport_id: Some(id), ..self }
    }

    /// Uses [the phone that was used last](AdbConnector::last) in place of the configured device.
    pub fn last(self, last: LastDevice) -> Self {
        Self { last: Some(last), ..self }
    }

    /// Sets what the name `virtual` connects to. Without this, it is a serial like any other.
    pub fn virtual_phone<C: Connector>(self, connector: impl Fn() -> C + Send + Sync + 'static) -> Self {
        Self { open_virtual: Some(Arc::new(move |options| Session::new(connector(), options))), ..self }
    }

    /// Says which backend the caller asked for by name, so that the virtual phone can refuse one that it lacks. It
    /// ignores a backend that is merely configured, since that is meant for real phones.
    pub fn requested_backend(self, backend: Option<&str>) -> Self {
        Self { requested_backend: backend.map(str::to_owned), ..self }
    }

    /// Changes the options for each session, given the name of its device if it has one.
    pub fn adjust_options(self, adjust: impl Fn(Options, Option<&str>) -> Options + Send + Sync + 'static) -> Self {
        Self { adjust_options: Some(Arc::new(adjust)), ..self }
    }

    /// Keeps each adb device's helper and shells in a process that outlives this one, for a program that makes a call or
    /// two and exits. `program` is started with these arguments and some more, and must pass the added ones to
    /// [`keep_warm`](crate::adb::keep_warm).
    ///
    /// Calls go on without that process if it fails. A session whose policy only reads does not use it.
    pub fn keep_warm(self, program: impl Into<PathBuf>, arguments: Vec<OsString>) -> Self {
        Self { warm_command: Some((program.into(), arguments)), ..self }
    }

    /// A session for this serial or profile, or else for the configured or only device. A group or a list is an error.
    pub fn open(&self, name: Option<&str>) -> Result<Session> {
        let name = name.or(self.configured_name());
        if let Some(group) = name.filter(|name| self.options.config.members(name).is_some()) {
            return Err(Error::new(Code::AmbiguousDevice, format!("{} names several devices", quoted(group)))
                .with_hint("name one, or use a Fleet"));
        }
        self.session(name)
    }

    /// A session for the configured device. If several are configured, it is for the only one that is attached.
    pub fn open_one(&self) -> Result<Session> {
        let is_one = |name: &&str| !name.eq_ignore_ascii_case(ALL) && self.options.config.members(name).is_none();
        self.session(self.configured_name().filter(is_one))
    }

    /// Whatever is configured: a fleet for `all`, a group or a list, and otherwise one session.
    pub async fn open_all(&self) -> Result<Sessions> {
        match self.configured_name() {
            Some(name) if name.eq_ignore_ascii_case(ALL) || self.options.config.members(name).is_some() => {
                self.fleet(name).await.map(Sessions::Several)
            }
            name => self.session(name).map(Sessions::One),
        }
    }

    /// A fleet of the devices that `names` stands for: `all`, a group, a list with commas, or one device.
    ///
    /// `all` includes devices that are attached but not ready, so that their failures are reported.
    pub async fn fleet(&self, names: &str) -> Result<Fleet> {
        Fleet::new(self.members(names, |_| true).await?)
    }

    /// A named session for each device that `names` stands for. `all` is the attached devices that pass `is_wanted`.
    pub(super) async fn members(
        &self,
        names: &str,
        is_wanted: fn(&DeviceEntry) -> bool,
    ) -> Result<Vec<(String, Session)>> {
        let config = &self.options.config;
        let names = if names.eq_ignore_ascii_case(ALL) {
            let attached = Backends::new(AdbConnector::new(config, None)?, &self.options).devices().await?;
            attached.into_iter().filter(is_wanted).map(|entry| entry.serial).collect()
        } else {
            config.members(names).unwrap_or_else(|| vec![names.to_owned()])
        };
        names.into_iter().map(|name| self.session(Some(&name)).map(|session| (name, session))).collect()
    }

    fn configured_name(&self) -> Option<&str> {
        if self.last.is_some() || self.transport_id.is_some() { None } else { self.options.config.device() }
    }

    fn session(&self, name: Option<&str>) -> Result<Session> {
        let options = match &self.adjust_options {
            Some(adjust) => adjust(self.options.clone(), name),
            None => self.options.clone(),
        };
        let device = self.last.as_ref().map(|last| last.device.as_str()).or(name);
        if let Some(open_virtual) = &self.open_virtual
            && device.is_some_and(|device| device.trim().eq_ignore_ascii_case(VIRTUAL))
        {
            self.check_virtual_backend()?;
            return Ok(open_virtual(options));
        }
        let options = options.with_default_state()?;
        let mut adb = AdbConnector::new(&options.config, name)?.keep_warm(self.warm_launcher(&options));
        if let Some(id) = self.transport_id {
            adb = adb.transport_id(id);
        }
        if let Some(last) = &self.last {
            adb = adb.last(last.clone());
        }
        Ok(Session::new(Backends::new(adb, &options), options))
    }

    fn warm_launcher(&self, options: &Options) -> Option<Arc<WarmLauncher>> {
        // A caller that only reads must leave nothing running on the phone.
        let may_leave_programs = options.policy.decide(Risk::Interact) != Decision::Refuse;
        let (program, arguments) = self.warm_command.clone().filter(|_| may_leave_programs)?;
        WarmLauncher::new(options.state_folder.as_deref()?, program, arguments).ok()
    }

    fn check_virtual_backend(&self) -> Result<()> {
        match &self.requested_backend {
            Some(backend) if !["auto", "adb"].contains(&backend.to_lowercase().as_str()) => {
                Err(Error::new(Code::Unsupported, format!("the virtual phone has no {backend} backend")))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use async_trait::async_trait;

    use super::*;
    use crate::{
        backend::DeviceBackend,
        configuration::{Config, Group},
    };

    struct FakePhone;

    #[async_trait]
    impl Connector for FakePhone {
        async fn devices(&self) -> Result<Vec<DeviceEntry>> {
            Ok(Vec::new())
        }

        async fn connect(&self) -> Result<Arc<dyn DeviceBackend>> {
            Err(Error::new(Code::NoDevice, "the fake phone"))
        }
    }

    /// Opening a session connects to nothing, and writes nothing in the state folder.
    fn builder(device: &str) -> SessionBuilder {
        let group = Group { name: "lab".into(), members: vec!["tv".into(), "pixel".into()], source: String::new() };
        let mut config = Config { groups: vec![group], ..Config::default() };
        config.set("device", device, "a test").unwrap();
        SessionBuilder::new(Options::default().config(config).state_folder("unused")).virtual_phone(|| FakePhone)
    }

    fn names(members: &[(String, Session)]) -> Vec<&str> {
        members.iter().map(|(name, _)| name.as_str()).collect()
    }

    #[tokio::test]
    async fn a_group_or_a_list_makes_a_fleet() {
        let fleet = builder("tv").fleet("watch,lab,tv").await.unwrap();
        assert_eq!(names(fleet.members()), ["watch", "tv", "pixel"]);
        assert_eq!(names(builder("lab").open_all().await.unwrap().members()), ["tv", "pixel"]);
    }

    #[tokio::test]
    async fn one_name_or_a_transport_id_makes_one_session() {
        assert!(matches!(builder("tv").open_all().await, Ok(Sessions::One(_))));
        assert!(matches!(builder("lab").transport_id(7).open_all().await, Ok(Sessions::One(_))));
    }

    #[test]
    fn a_group_is_not_one_device() {
        assert_eq!(builder("lab").open(None).err().unwrap().code(), Code::AmbiguousDevice);
        assert!(builder("lab").open_one().is_ok());
    }

    #[tokio::test]
    async fn the_virtual_phone_is_the_callers_and_has_no_root_backend() {
        let session = builder("Virtual").requested_backend(Some("adb")).open(None).unwrap();
        assert_eq!(session.device().await.err().unwrap().message(), "the fake phone");
        let refusal = builder("virtual").requested_backend(Some("root")).open(None).err().unwrap();
        assert_eq!(refusal.message(), "the virtual phone has no root backend");
    }
}
