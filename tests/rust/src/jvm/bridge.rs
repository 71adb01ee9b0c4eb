//! What ART's `adbconnection` does: it tells adbd of its process, and hands each debugger to the agent.

use std::{
    io::{self, IoSliceMut, Read, Write},
    mem::MaybeUninit,
    net::{Ipv4Addr, Shutdown, TcpStream},
    os::unix::net::UnixStream,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
        mpsc::{self, Receiver},
    },
    thread,
    time::Duration,
};

use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SocketAddrUnix, SocketFlags, SocketType,
};

use super::Art;

pub(super) struct Bridge(Arc<Shared>);

struct Shared {
    agent_ports: Mutex<Receiver<u16>>,
    art: Option<Art>,
    control: Mutex<Option<UnixStream>>,
    has_ended: AtomicBool,
    is_taken: AtomicBool,
    commands: AtomicU32,
}

impl Bridge {
    pub(super) fn start(pid: u32, agent_ports: Receiver<u16>, art: Option<Art>) -> Self {
        let (control, has_ended, is_taken, commands) = Default::default();
        let shared = Arc::new(Shared { agent_ports: agent_ports.into(), art, control, has_ended, is_taken, commands });
        let (served, (registered, wait)) = (shared.clone(), mpsc::channel());
        thread::spawn(move || {
            // Again whenever adbd restarts.
            while !served.has_ended.load(SeqCst) {
                _ = served.register(pid).and_then(|control| {
                    _ = registered.send(());
                    served.serve(&control)
                });
                thread::sleep(Duration::from_millis(50));
            }
        });
        wait.recv_timeout(Duration::from_secs(30)).expect("adbd has no socket for debuggable processes");
        Self(shared)
    }

    pub(super) fn is_taken(&self) -> bool {
        self.0.is_taken.load(SeqCst)
    }

    pub(super) fn commands(&self) -> u32 {
        self.0.commands.load(SeqCst)
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.0.has_ended.store(true, SeqCst);
        self.0.control.lock().unwrap().take().map(|control| control.shutdown(Shutdown::Both));
    }
}

impl Shared {
    fn register(&self, pid: u32) -> io::Result<UnixStream> {
        let socket = net::socket_with(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        net::connect(&socket, &SocketAddrUnix::new_abstract_name(b"jdwp-control")?)?;
        // adbd's ProcessInfo: a pid, whether it is debuggable and profileable, and its architecture.
        let mut info = [&u64::from(pid).to_ne_bytes()[..], &[1, 0, 0, 0], &3_i32.to_ne_bytes(), b"jvm"].concat();
        info.resize(40, 0);
        let mut control = UnixStream::from(socket);
        control.write_all(&info)?;
        *self.control.lock().unwrap() = Some(control.try_clone()?);
        Ok(control)
    }

    fn serve(self: &Arc<Self>, control: &UnixStream) -> io::Result<()> {
        loop {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
            let mut attached = RecvAncillaryBuffer::new(&mut space);
            net::recvmsg(control, &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::CMSG_CLOEXEC)?;
            let Some(RecvAncillaryMessage::ScmRights(mut sockets)) = attached.drain().next() else { return Ok(()) };
            let (debugger, shared) = (UnixStream::from(sockets.next().unwrap()), self.clone());
            // A second one is accepted, and then dropped.
            if !self.is_taken.swap(true, SeqCst) {
                thread::spawn(move || {
                    _ = shared.relay(&debugger);
                    _ = debugger.shutdown(Shutdown::Both);
                    shared.is_taken.store(false, SeqCst);
                });
            }
        }
    }

    fn relay(&self, mut debugger: &UnixStream) -> io::Result<()> {
        debugger.set_nonblocking(false)?;
        let mut handshake = [0; 14];
        debugger.read_exact(&mut handshake)?;
        let port = self.agent_ports.lock().unwrap().recv().map_err(io::Error::other)?;
        let mut agent = &TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        agent.set_nodelay(true)?;
        agent.write_all(&handshake)?;
        agent.read_exact(&mut handshake)?;
        debugger.write_all(&handshake)?;
        let asked = Mutex::default();
        thread::scope(|scope| {
            scope.spawn(|| {
                _ = pass_on(agent, debugger, |packet| self.art.iter().for_each(|art| art.reply(packet, &asked)));
                debugger.shutdown(Shutdown::Both)
            });
            _ = pass_on(debugger, agent, |packet| {
                self.commands.fetch_add(1, SeqCst);
                self.art.iter().for_each(|art| art.command(packet, &asked));
            });
            agent.shutdown(Shutdown::Both)
        })
    }
}

fn pass_on(mut from: impl Read, mut to: impl Write, change: impl Fn(&mut Vec<u8>)) -> io::Result<()> {
    loop {
        let mut length = [0; 4];
        from.read_exact(&mut length)?;
        let mut packet = vec![0; u32::from_be_bytes(length) as usize];
        from.read_exact(&mut packet[4..])?;
        change(&mut packet);
        let length = packet.len() as u32;
        packet[..4].copy_from_slice(&length.to_be_bytes());
        to.write_all(&packet)?;
    }
}
