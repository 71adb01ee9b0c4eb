//! Choosing free devices among several, and waiting for them.

use std::time::Duration;

use android_ctl_support::{Wait, folder_name_for, locked};
use futures_util::{Stream, StreamExt, future::join_all, stream::FuturesUnordered};

use super::{Candidate, HELD, Lease, ROUND, SHORTEST_ROUND, busy, holder::Holder};
use crate::{
    engine::{Options, Session, turn::Queue},
    types::{Code, DeviceEntry, Error, HOW_TO_ATTACH, Result, record},
    workspace::{SessionBuilder, fleet::ALL},
};

const DEFAULT_WAIT: Duration = Duration::from_secs(600);
/// Even a caller who will not wait queues this long, because those ahead of it may merely be connecting.
const MIN_QUEUE_WAIT: Duration = Duration::from_secs(3);

/// Devices that test runs share out among themselves, also from several computers.
///
/// A lease keeps out other leases. It does not keep out a program that simply connects.
#[derive(Clone)]
pub struct Pool {
    options: Options,
    devices: Vec<String>,
    servers: Vec<String>,
    wait: Duration,
    wait_for_devices: Duration,
    owner: Option<String>,
}

record! {
    /// One device of a pool.
    PoolMember {
        /// Its serial or its profile.
        device: String,
        /// The adb server that lists it, if the pool was given any.
        server: Option<String>,
    }
}

/// What one look at every device has found, besides those that it took.
#[derive(Default)]
struct Search {
    taken: Vec<(Candidate, Holder)>,
    first_failure: Option<Error>,
}

fn too_few(count: usize, found: usize, first_failure: Option<Error>) -> Error {
    match (found, first_failure) {
        (0, Some(failure)) => failure,
        (0, None) => Error::new(Code::NoDevice, "no device is ready").with_hint(HOW_TO_ATTACH),
        _ => Error::new(Code::NoDevice, format!("{count} devices are needed at once, and there are {found}")),
    }
}

impl Pool {
    /// The configured device or group or, if there is none, every device that is ready.
    pub fn new(options: Options) -> Self {
        let (devices, servers) = Default::default();
        Self { options, devices, servers, wait: DEFAULT_WAIT, wait_for_devices: Duration::ZERO, owner: None }
    }

    /// Takes only these serials, profiles and groups. `all` is every device that is ready.
    #[must_use]
    pub fn devices(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { devices: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Looks on these adb servers, each `HOST:PORT`, in place of the configured one.
    #[must_use]
    pub fn servers(self, addresses: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { servers: addresses.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets how long to wait while others hold every device. The default is ten minutes.
    #[must_use]
    pub fn wait(self, wait: Duration) -> Self {
        Self { wait, ..self }
    }

    /// Sets how long to wait while too few devices answer at all, as after a lost link. The default is not at all.
    #[must_use]
    pub fn wait_for_devices(self, wait_for_devices: Duration) -> Self {
        Self { wait_for_devices, ..self }
    }

    /// Names a caller that cannot end a lease while it waits for another, such as a test runner's worker. A lease that
    /// could only come from the same owner in this process then fails at once.
    #[must_use]
    pub fn owner(self, name: impl Into<String>) -> Self {
        Self { owner: Some(name.into()), ..self }
    }

    /// Each device that answers, whether it is free or not, in an order that is the same for every caller.
    pub async fn members(&self) -> Result<Vec<PoolMember>> {
        let (mut all, mut first_failure) = (Vec::new(), None);
        for found in self.candidates(&self.configured()?).await?.collect::<Vec<_>>().await {
            match found {
                Ok((member, candidate)) => all.push((candidate.folder, member)),
                Err(error) => _ = first_failure.get_or_insert(error),
            }
        }
        all.sort_by_key(|(phone, member)| (phone.clone(), member.server.clone(), member.device.clone()));
        all.dedup_by_key(|(phone, _)| phone.clone());
        if all.is_empty() {
            return Err(too_few(1, 0, first_failure));
        }
        Ok(all.into_iter().map(|(_, member)| member).collect())
    }

    /// Takes a free device. One user's waiters are served in order of arrival; with no device that answers, it fails at once.
    pub async fn lease(&self) -> Result<Lease> {
        self.lease_several(1).await?.pop().ok_or_else(|| too_few(1, 0, None))
    }

    /// Takes so many different devices together. Callers who do so never wait for each other for ever, as they could
    /// by taking one after another.
    pub async fn lease_several(&self, count: usize) -> Result<Vec<Lease>> {
        let options = self.configured()?;
        self.refuse_to_wait_for_own(&options, count).await?;
        let queue_name = folder_name_for(&format!("{} {}", self.names(&options).join(","), self.servers.join(",")));
        let queue = Queue::new(options.state_folder.as_ref().map(|state| state.join("leases").join(queue_name)));
        let (wait, holder) = (Wait::up_to(self.wait), Holder::this_process(count)?);
        let mut absence = Wait::up_to(self.wait_for_devices).pausing(SHORTEST_ROUND);
        let _turn = queue.wait(self.wait.max(MIN_QUEUE_WAIT)).await.map_err(|error| {
            if error.code() == Code::Busy { busy(self.wait, "others are waiting for the same devices") } else { error }
        })?;
        let mut leases = Vec::new();
        loop {
            let Search { taken, first_failure } = self.search(&options, &holder, count, &mut leases).await?;
            if leases.len() == count {
                return Ok(leases);
            } else if leases.len() + taken.len() < count {
                let found = std::mem::take(&mut leases).len() + taken.len();
                if absence.again().await {
                    continue;
                }
                return Err(too_few(count, found, first_failure));
            }
            absence.restart();
            if taken.iter().any(|(_, other)| holder.gives_way_to(other)) {
                leases.clear();
            }
            match self.first_released(&taken, &holder, wait.left().clamp(SHORTEST_ROUND, ROUND)).await {
                Some(lease) => leases.push(lease),
                None if wait.is_over() => {
                    let holders: Vec<_> = taken.iter().map(|(candidate, other)| candidate.held_by(other)).collect();
                    drop(leases);
                    return Err(busy(self.wait, &holders.join("; ")));
                }
                None => {}
            }
            if leases.len() == count {
                return Ok(leases);
            }
        }
    }

    fn configured(&self) -> Result<Options> {
        self.options.clone().configured()?.with_default_state()
    }

    fn names(&self, options: &Options) -> Vec<String> {
        let configured = [options.config.device().unwrap_or(ALL).to_owned()];
        let given = if self.devices.is_empty() { &configured[..] } else { &self.devices };
        given.iter().flat_map(|name| options.config.members(name).unwrap_or(vec![name.trim().to_owned()])).collect()
    }

    /// Connects to every device at once, so that one which hangs holds nobody up.
    async fn candidates(
        &self,
        options: &Options,
    ) -> Result<impl Stream<Item = Result<(PoolMember, Candidate)>> + Unpin + use<>> {
        let mut builders = Vec::new();
        for server in &self.servers {
            builders.push((Some(server.clone()), SessionBuilder::new(options.clone().on_server(server)?)));
        }
        builders.extend(self.servers.is_empty().then(|| (None, SessionBuilder::new(options.clone()))));
        let (names, mut listings) = (self.names(options), Vec::new());
        for (server, builder) in &builders {
            for name in &names {
                listings.push(async move { (server.clone(), builder.members(name, DeviceEntry::is_ready).await) });
            }
        }
        let connecting = FuturesUnordered::new();
        for (server, listing) in join_all(listings).await {
            match listing {
                Ok(members) => {
                    members.into_iter().for_each(|member| connecting.push(connect(server.clone(), Ok(member))))
                }
                Err(error) => connecting.push(connect(server, Err(error))),
            }
        }
        Ok(connecting)
    }

    /// Adds the devices that are free to `leases`, until it has `count`.
    async fn search(
        &self,
        options: &Options,
        holder: &Holder,
        count: usize,
        leases: &mut Vec<Lease>,
    ) -> Result<Search> {
        let (mut search, mut candidates) = (Search::default(), self.candidates(options).await?);
        while leases.len() < count
            && let Some(found) = candidates.next().await
        {
            let attempt = async {
                let (_, candidate) = found?;
                // Two servers can list one phone.
                let is_known = leases.iter().any(|lease| lease.folder == candidate.folder)
                    || search.taken.iter().any(|(other, _)| other.folder == candidate.folder);
                if !is_known {
                    match candidate.take(holder, self.owner.as_deref(), Duration::ZERO).await? {
                        Ok(lease) => leases.push(lease),
                        Err(other) => search.taken.push((candidate, other)),
                    }
                }
                Result::<()>::Ok(())
            };
            if let Err(error) = attempt.await {
                search.first_failure.get_or_insert(error);
            }
        }
        Ok(search)
    }

    async fn first_released(
        &self,
        taken: &[(Candidate, Holder)],
        holder: &Holder,
        patience: Duration,
    ) -> Option<Lease> {
        let mut waiting = FuturesUnordered::new();
        for (candidate, _) in taken {
            waiting.push(candidate.take(holder, self.owner.as_deref(), patience));
        }
        while let Some(result) = waiting.next().await {
            if let Ok(Ok(lease)) = result {
                return Some(lease);
            }
        }
        None
    }

    async fn refuse_to_wait_for_own(&self, options: &Options, count: usize) -> Result<()> {
        let is_own = |owner: &Option<String>| owner.is_some() && *owner == self.owner;
        let own: Vec<_> =
            locked(&HELD).iter().filter(|(_, owner)| is_own(owner)).map(|(phone, _)| phone.clone()).collect();
        if own.is_empty() {
            return Ok(());
        }
        let found: Vec<_> = self.candidates(options).await?.collect().await;
        let phones: std::collections::HashSet<_> = found.into_iter().flatten().map(|(_, it)| it.folder).collect();
        let others = phones.iter().filter(|phone| !own.contains(phone)).count();
        if others >= count || others == phones.len() {
            return Ok(());
        }
        Err(Error::new(Code::Busy, "this would wait for a device that the same caller has leased already")
            .with_hint("use that device, close it first, or attach another"))
    }
}

async fn connect(server: Option<String>, member: Result<(String, Session)>) -> Result<(PoolMember, Candidate)> {
    let (device, session) = member?;
    Ok((PoolMember { device, server }, Candidate::new(&session, session.bind().await?)))
}
