//! Reading and changing which backend a device uses.

use crate::{
    backend::{BackendKind, Command, Identity, Privilege},
    engine::{Context, Operation, Reach, operation},
    types::{Category, Change, Code, Error, Info, Outcome, Report, Result, Risk, Verification, record},
};

record! {
    /// The backend that a device uses.
    BackendInUse {
        /// Its name, as outcomes show it.
        backend: String,
        /// Whether its commands run as uid 0.
        root: bool,
        /// The backends that an agent may change to.
        allowed: Vec<BackendKind>,
    }
}

impl Report for BackendInUse {
    fn text(&self) -> String {
        let allowed: Vec<_> = self.allowed.iter().map(BackendKind::to_string).collect();
        let user = if self.root { "root" } else { "the shell user" };
        format!("{}, as {user}; an agent may choose: {}", self.backend, allowed.join(", "))
    }
}

impl BackendInUse {
    fn new(cx: &Context, identity: Identity) -> Self {
        let allowed = cx.device.options().config.backends();
        Self { backend: identity.backend, root: identity.privilege == Privilege::Root, allowed }
    }
}

pub(super) fn check_is_allowed(cx: &Context, backend: BackendKind) -> Result<()> {
    if cx.policy().is_agent() && !cx.device.options().config.backends().contains(&backend) {
        return Err(Error::new(Code::Denied, format!("the operator has not allowed the {backend} backend"))
            .with_hint(format!("ask the user to start the server with a list such as `--backend auto,{backend}`")));
    }
    Ok(())
}

/// The risk of gaining root. A person or a program that asks for it has named it, as with `--backend root`.
pub(super) fn risk_of_root(cx: &Context) -> Risk {
    if cx.policy().is_agent() { Risk::Root } else { Risk::Modify }
}

operation! {
    /// Say which backend is in use (adb, Shizuku or root), and which are allowed.
    ///
    /// `doctor` says why each is or is not available.
    ///
    /// Keywords: current backend.
    GetBackend as backend {}
}

impl Operation for GetBackend {
    type Output = BackendInUse;
    const INFO: Info = Info::new("backend", Category::Devices, Risk::Read).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<BackendInUse>> {
        Ok(Outcome::observed(BackendInUse::new(cx, cx.device.identity())))
    }
}

operation! {
    /// Change to another backend for the same phone: adb, Shizuku or root.
    ///
    /// It lasts for this session or client, so on the command line it only tries the backend: use `--backend` there. An agent
    /// chooses among those that its operator listed, and gaining root has the risk `root`. Calls and tasks that are
    /// under way end on the backend that they began on. After a failure the old one stays.
    ///
    /// Keywords: switch backend, use root, use Shizuku, su.
    SetBackend as set_backend {
        /// The one to use.
        name: BackendKind,
    }
}

impl Operation for SetBackend {
    type Output = BackendInUse;
    const INFO: Info = Info::new("set_backend", Category::Devices, Risk::Interact).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<BackendInUse>> {
        check_is_allowed(cx, self.name)?;
        // Whether a server runs as root is known only once it has answered. `su` is started only after approval.
        let reached = match self.name {
            BackendKind::Root => None,
            other => Some(cx.connect_through(other).await?),
        };
        let is_root = reached.as_ref().is_none_or(|reached| reached.identity().privilege == Privilege::Root);
        if is_root
            && cx.invocation.caller.standing.as_ref().is_some_and(|standing| matches!(standing.reach, Reach::Request))
        {
            return Err(Error::new(Code::Unsupported, "a stateless request cannot move to root: every client would")
                .with_hint("connect with a session, or ask the user to start the server with `--backend root`"));
        }
        let (risk, rights) = if is_root { (risk_of_root(cx), ", as uid 0") } else { (Risk::Interact, "") };
        let command = Command::new("android-ctl").args(["set-backend", &self.name.to_string()]);
        let change = Change::new(risk, format!("use the {} backend{rights}", self.name), vec![command]);
        let mut permit = cx.authorize(change)?;
        let reached = match reached {
            Some(reached) => reached,
            None => cx.connect_through(self.name).await?,
        };
        let identity = reached.identity();
        permit.change_backend(reached).await?;
        Ok(Outcome::new(Verification::StateReadBack, BackendInUse::new(cx, identity)))
    }
}
