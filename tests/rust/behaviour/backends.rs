//! Setting a stage on each backend.

use android_ctl_core::Risk;
use android_ctl_tests::rig;

use crate::*;

impl Stage {
    /// In memory, with the newest API level and the default route.
    pub(crate) async fn new() -> Self {
        Self::in_memory(36, RouteChoice::Auto).await
    }

    pub(crate) async fn in_memory(api: u32, route: RouteChoice) -> Self {
        Self::through(None, route, api, VirtualPhone::default(), None).await
    }

    pub(crate) async fn through_adb(route: RouteChoice) -> Self {
        let rig = RigDevice::lease();
        Self::through(Some("adb"), route, RIG_API_LEVEL, rig.phone(), Some(rig)).await
    }

    pub(crate) async fn on_the_desktop(api: u32) -> Self {
        let rig = RigDevice::lease();
        let mut stage = Self::through(Some("adb"), RouteChoice::Helper, api, rig.phone(), Some(rig)).await;
        stage.desktop = stage.rig.as_mut().map(|rig| rig.attach_desktop(api));
        stage
    }

    pub(crate) async fn rooted(route: RouteChoice) -> Self {
        let mut rig = RigDevice::lease();
        rig.install_su("kernelsu", "grant");
        Self::through(Some("root"), route, RIG_API_LEVEL, rig.phone(), Some(rig)).await
    }

    /// `None` outside, once the calling test has passed inside.
    pub(crate) async fn on_the_phone(backend: &'static str, route: RouteChoice) -> Option<Self> {
        Some(Self::through(Some(backend), route, RIG_API_LEVEL, rig::move_onto_the_phone(backend)?, None).await)
    }

    async fn through(
        backend: Option<&'static str>,
        route: RouteChoice,
        api: u32,
        phone: VirtualPhone,
        rig: Option<RigDevice>,
    ) -> Self {
        phone.reset(Model::default().api_level(api)).unwrap();
        let (device, folder) = (Device::new(phone.clone(), Options::default()), tempfile::tempdir().unwrap());
        let mut stage = Self { api, device, phone, rig, desktop: None, route, backend, folder };
        stage.device = stage.device_with(stage.options()).await;
        stage
    }

    pub(crate) fn has_real_shell(&self) -> bool {
        self.backend.is_some()
    }

    pub(crate) fn is_root(&self) -> bool {
        self.backend == Some("root")
    }

    /// The risk of a caller's own command or path.
    pub(crate) fn or_root(&self, risk: Risk) -> Risk {
        if self.is_root() { Risk::Root } else { risk }
    }

    /// With a person who approves the use of root, which every mode asks about.
    pub(crate) fn options(&self) -> Options {
        if self.is_root() { Options::default().approver(Owner) } else { Options::default() }
    }

    /// Another caller of the same phone.
    pub(crate) async fn device_with(&self, options: Options) -> Device {
        self.device_on(self.route, options).await
    }

    pub(crate) async fn device_on(&self, route: RouteChoice, options: Options) -> Device {
        match self.backend {
            Some(_) => self.session_with(options.route(route)).device().await.unwrap().clone(),
            None => Device::new(self.phone.clone(), options.route(route)),
        }
    }

    pub(crate) fn session(&self) -> Session {
        self.session_with(self.options().route(self.route))
    }

    pub(crate) fn session_with(&self, options: Options) -> Session {
        match self.backend {
            Some(backend) => rig::session(backend, self.rig.as_ref().map(|rig| rig.serial.as_str()), options),
            None => Session::new(self.phone.clone(), options),
        }
    }
}

/// A person who approves the use of root, and nothing else.
struct Owner;

#[async_trait::async_trait]
impl Approver for Owner {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        if request.risk == Risk::Root { Answer::Approve } else { Answer::Decline }
    }
}
