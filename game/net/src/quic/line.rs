//! The open connections. Each reliable lane is a stream each way, of messages that start with their
//! length. A datagram starts with a seat: going to the host, whom it is for, and from there, whose it is.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quinn::{Connection, ConnectionError};
use tokio::sync::mpsc;

use crate::link::{Lane, MAX_SEATS, MESSAGE_BYTES, News, Parting, Seat};
use crate::tidy;

/// Messages that wait for one lane. It is room for every file of a lobby's first match.
const QUEUE: usize = 4096;

pub(super) struct Lines {
    /// A guest has only the host's.
    pub(super) all: Mutex<[Option<Line>; MAX_SEATS]>,
    pub(super) news: mpsc::Sender<News>,
}

#[derive(Clone)]
pub(super) struct Line {
    connection: Connection,
    lanes: [mpsc::Sender<Vec<u8>>; 2],
}

/// With no reason, it is a goodbye.
pub(super) fn hang_up(connection: &Connection, why: &str) {
    connection.close(0_u8.into(), why.as_bytes());
}

pub(super) fn parting(error: ConnectionError) -> Parting {
    match error {
        ConnectionError::ApplicationClosed(close) if !close.reason.is_empty() => {
            Parting::Because(tidy(&String::from_utf8_lossy(&close.reason)))
        }
        ConnectionError::ApplicationClosed(_) | ConnectionError::LocallyClosed => Parting::Quit,
        _ => Parting::Silent,
    }
}

impl Lines {
    fn all(&self) -> MutexGuard<'_, [Option<Line>; MAX_SEATS]> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn connection(&self, seat: Seat) -> Option<Connection> {
        self.all()[seat.index()].as_ref().map(|line| line.connection.clone())
    }

    pub(super) async fn tell(&self, news: News) {
        _ = self.news.send(news).await;
    }

    pub(super) fn send(&self, to: Seat, lane: Lane, bytes: Vec<u8>) {
        if lane == Lane::Inputs {
            return match self.connection(Seat::HOST) {
                Some(_) => self.fling(Seat::HOST, to, &bytes),
                None => self.fling(to, Seat::HOST, &bytes),
            };
        }
        if let Some(line) = &self.all()[to.index()]
            && line.lanes[lane as usize].try_send(bytes).is_err()
        {
            hang_up(&line.connection, "the connection is too slow");
        }
    }

    fn fling(&self, by: Seat, label: Seat, bytes: &[u8]) {
        let datagram = [&[label.number()], bytes].concat();
        self.connection(by).inspect(|connection| _ = connection.send_datagram(datagram.into()));
    }

    /// Takes the seat at once. What it gives serves the connection until that ends.
    pub(super) fn open(
        self: &Arc<Self>,
        seat: Seat,
        connection: Connection,
        opening: News,
    ) -> impl Future<Output = ()> + use<> {
        let [(lobby, to_lobby), (files, to_files)] = [(); 2].map(|()| mpsc::channel(QUEUE));
        self.all()[seat.index()] =
            Some(Line { connection: connection.clone(), lanes: [lobby, files] });
        let lines = self.clone();
        async move {
            lines.tell(opening).await;
            let refusal = tokio::select! {
                _ = async { tokio::join!(write(&connection, to_lobby, 1), write(&connection, to_files, 0)) } => None,
                refusal = lines.read(seat, &connection) => refusal,
                refusal = lines.read(seat, &connection) => refusal,
                () = lines.relay(seat, &connection) => None,
            };
            let why = refusal.map(|why| Parting::Because(why.into()));
            let why = why.or(connection.close_reason().map(parting)).unwrap_or(Parting::Silent);
            hang_up(&connection, refusal.unwrap_or_default());
            // The seat is free only once the news is out, so that nobody seems to arrive in a taken one.
            lines.tell(News::Gone(seat, why)).await;
            lines.all()[seat.index()] = None;
        }
    }

    /// Reads one stream to its end. It gives a reason if the peer is at fault.
    async fn read(&self, seat: Seat, connection: &Connection) -> Option<&'static str> {
        let mut stream = connection.accept_uni().await.ok()?;
        loop {
            let mut length = [0; 4];
            stream.read_exact(&mut length).await.ok()?;
            let length = u32::from_le_bytes(length) as usize;
            if length > MESSAGE_BYTES {
                return Some("a message was too large");
            }
            let mut message = vec![0; length];
            stream.read_exact(&mut message).await.ok()?;
            self.tell(News::Message(seat, message)).await;
        }
    }

    async fn relay(&self, seat: Seat, connection: &Connection) {
        while let Ok(datagram) = connection.read_datagram().await {
            let Some((&label, bytes)) = datagram.split_first() else { continue };
            let from = match (seat, Seat::try_from(label)) {
                (Seat::HOST, Ok(from)) | (from, Ok(Seat::HOST)) => from,
                (from, to) => {
                    to.into_iter().for_each(|to| self.fling(to, from, bytes));
                    continue;
                }
            };
            _ = self.news.try_send(News::Inputs(from, bytes.into()));
        }
    }
}

async fn write(
    connection: &Connection,
    mut queue: mpsc::Receiver<Vec<u8>>,
    priority: i32,
) -> Option<()> {
    let mut stream = connection.open_uni().await.ok()?;
    stream.set_priority(priority).ok()?;
    loop {
        let message = queue.recv().await?;
        stream
            .write_all(&[&(message.len() as u32).to_le_bytes()[..], &message].concat())
            .await
            .ok()?;
    }
}
