//! Getting in. A guest sends the secret and then the name of its engine, and the host answers with a
//! seat or hangs up with a reason. That much must never change, so that any two versions can say why
//! they differ.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use quinn::{
    ClientConfig, Connection, ConnectionError, Endpoint, Incoming, ServerConfig, TokioRuntime,
};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::config::NAME;
use super::line::{Lines, hang_up, parting};
use crate::invite::{Invite, Secret};
use crate::link::{News, Parting, Seat};
use crate::parcel::Digest;
use crate::tidy;

/// How many may be at the door at once, and for how long.
const CALLERS: usize = 32;
const PATIENCE: Duration = Duration::from_secs(10);
const GREETING_BYTES: usize = 256;

pub(super) struct Door {
    pub(super) secret: Secret,
    pub(super) engine: String,
    pub(super) seats: usize,
}

impl Door {
    pub(super) async fn keep(self, socket: UdpSocket, config: ServerConfig, lines: Arc<Lines>) {
        let endpoint =
            match Endpoint::new(<_>::default(), Some(config), socket, Arc::new(TokioRuntime)) {
                Ok(endpoint) => endpoint,
                Err(error) => {
                    let why = Parting::Because(format!("cannot host: {error}"));
                    return lines.tell(News::Gone(Seat::HOST, why)).await;
                }
            };
        let (door, callers) = (Arc::new(self), Arc::new(Semaphore::new(CALLERS)));
        while let Some(incoming) = endpoint.accept().await {
            // A sender who has forged its address never answers this, and so takes no place.
            if !incoming.remote_address_validated() {
                _ = incoming.retry();
            } else if let Ok(place) = callers.clone().try_acquire_owned() {
                let (door, lines) = (door.clone(), lines.clone());
                tokio::spawn(async move {
                    let greeted = timeout(PATIENCE, door.greet(incoming)).await;
                    drop(place);
                    let Ok(Some((connection, mut answer))) = greeted else { return };
                    let free =
                        Seat::ALL[1..door.seats].iter().find(|&&it| lines.connection(it).is_none());
                    let Some(&seat) = free else {
                        return hang_up(&connection, "the lobby is full");
                    };
                    let serving = lines.open(seat, connection, News::Arrived(seat));
                    tokio::spawn(async move { answer.write_all(&[seat.number()]).await });
                    serving.await;
                });
            }
        }
    }

    async fn greet(&self, incoming: Incoming) -> Option<(Connection, quinn::SendStream)> {
        let connection = incoming.await.ok()?;
        let (answer, mut greeting) = connection.accept_bi().await.ok()?;
        let greeting = greeting.read_to_end(GREETING_BYTES).await.ok()?;
        let (secret, engine) = greeting.split_at_checked(self.secret.len())?;
        // Digests are compared, so that the time it takes says nothing of the secret.
        let refusal = if Digest::of(secret) != Digest::of(&self.secret) {
            "the invite's secret is wrong; ask the host to send it again".into()
        } else if engine != self.engine.as_bytes() {
            let (ours, theirs) = (&self.engine, tidy(&String::from_utf8_lossy(engine)));
            format!("the host has {ours}, and you have {theirs}; both need the same version")
        } else {
            return Some((connection, answer));
        };
        hang_up(&connection, &refusal);
        None
    }
}

pub(super) async fn knock(invite: Invite, engine: String, config: ClientConfig, lines: Arc<Lines>) {
    let why = match enter(&invite, &engine, config).await {
        Ok((connection, seat)) => {
            return lines.open(Seat::HOST, connection, News::Seated(seat)).await;
        }
        Err(why) => why,
    };
    lines.tell(News::Gone(Seat::HOST, why)).await;
}

async fn enter(
    invite: &Invite,
    engine: &str,
    config: ClientConfig,
) -> Result<(Connection, Seat), Parting> {
    let place = &invite.address;
    let explain = |error: Box<dyn Error>| match error.downcast_ref() {
        Some(ConnectionError::TimedOut) => format!(
            "nobody answers at {place}; the host's lobby must be open, and across the internet their router must forward that UDP port"
        ),
        Some(ConnectionError::TransportError(_)) => format!(
            "the lobby at {place} is not the one that this invite is for; ask the host for a new one"
        ),
        _ => format!("cannot reach {place}: {}", tidy(&error.to_string())),
    };
    let connection =
        connect(invite, config).await.map_err(|error| Parting::Because(explain(error)))?;
    let greet = async {
        let (mut greeting, mut answer) = connection.open_bi().await.ok()?;
        greeting.write_all(&[&invite.secret[..], engine.as_bytes()].concat()).await.ok()?;
        greeting.finish().ok()?;
        let mut seat = [0];
        answer.read_exact(&mut seat).await.ok()?;
        Seat::try_from(seat[0]).ok().filter(|&seat| seat != Seat::HOST)
    };
    match timeout(PATIENCE, greet).await {
        Ok(Some(seat)) => Ok((connection, seat)),
        _ => Err(connection.close_reason().map_or(Parting::Silent, parting)),
    }
}

async fn connect(invite: &Invite, config: ClientConfig) -> Result<Connection, Box<dyn Error>> {
    let found = tokio::net::lookup_host(invite.address.to_string()).await?;
    let host = found.min_by_key(|found| found.is_ipv6()).ok_or("the name has no address")?;
    let own: IpAddr = match host.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    Ok(Endpoint::client((own, 0).into())?.connect_with(config, host, NAME)?.await?)
}
