//! Ogg Vorbis files. Their pages (RFC 3533) are filtered here, and Symphonia decodes what is kept.

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;
use symphonia::default::formats::OggReader;

use super::demux::{self, BadPackets};
use super::{DAMAGED, Sound};
use crate::reader::Reader;
use crate::{Budget, CUT_SHORT, MediaResult};

/// The capture pattern and the version that start each page.
const MAGIC: &[u8] = b"OggS\0";

/// The bits of a page's flags.
const CONTINUES_PACKET: u8 = 1;
const STARTS_STREAM: u8 = 2;
const ENDS_STREAM: u8 = 4;

/// The bytes of a page that hold its checksum.
const CHECKSUM: std::ops::Range<usize> = 22..26;

/// A packet is cut into segments of this size, and ends with a shorter one.
const FULL_SEGMENT: usize = 255;

/// The second packet of a Vorbis stream holds its comments and cover art.
const COMMENT_PACKET: usize = 1;

/// A comment packet with no vendor and no comments.
const NO_COMMENTS: &[u8] = b"\x03vorbis\0\0\0\0\0\0\0\0\x01";

/// The most streams that can follow one another in a file. Each needs a decoder of its own.
const MAX_STREAMS: usize = 64;

/// A page's *granule position* counts the samples up to the last packet that ends on it. A page on
/// which none ends has -1.
const NO_GRANULE: u64 = u64::MAX;

/// The audio of an Ogg file.
pub(super) struct Ogg {
    /// The Vorbis streams, in the order that they play. There is at least one.
    streams: Vec<Stream>,
}

/// One Vorbis stream, written again without its comments.
#[derive(Default)]
struct Stream {
    /// An Ogg file of this stream alone.
    bytes: Vec<u8>,
    page_count: u32,
    /// The number of packets that have ended so far, which is also the index of the current one.
    packet_count: usize,
    /// The number of the stream's last sample.
    last_granule: u64,
}

struct Page<'a> {
    flags: u8,
    granule: u64,
    serial: u32,
    segments: Vec<&'a [u8]>,
}

/// Whether an Ogg page starts at the first byte.
pub(super) fn is_start(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl Ogg {
    pub(super) fn parse(bytes: &[u8]) -> MediaResult<Ogg> {
        let mut file = Reader::new(bytes, CUT_SHORT);
        let mut streams: Vec<Stream> = Vec::new();
        // The serial number of the stream that is being copied. Others beside it, such as a
        // picture or an index, are dropped.
        let mut current_serial = None;
        let mut other_codec = None;
        while let Some(start) = file.rest().windows(MAGIC.len()).position(is_start) {
            file.skip(start)?;
            let page = match Page::read(&mut file) {
                Ok(page) => page,
                Err(message) if current_serial.is_some() || streams.is_empty() => {
                    return Err(message);
                }
                // Whatever follows the last stream is never heard.
                Err(_) => break,
            };
            if page.flags & STARTS_STREAM != 0 && current_serial.is_none() {
                let first_packet = page.segments.first().copied().unwrap_or_default();
                other_codec = other_codec.or(codec_name(first_packet));
                if first_packet.starts_with(b"\x01vorbis") {
                    current_serial = Some(page.serial);
                    streams.push(Stream::default());
                }
            }
            if streams.len() > MAX_STREAMS {
                return Err(format!("is more than {MAX_STREAMS} Ogg files joined together"));
            }
            if current_serial == Some(page.serial) {
                // Encoders make a serial number from the time of day, so it is replaced.
                let index = streams.len() - 1;
                streams[index].add_page(&page, index as u32);
                if page.flags & ENDS_STREAM != 0 {
                    current_serial = None;
                }
            }
        }
        if current_serial.is_some() {
            return Err(CUT_SHORT.into());
        }
        if !streams.is_empty() {
            return Ok(Ogg { streams });
        }
        Err(match other_codec {
            Some(codec) => {
                format!("holds {codec} audio, which cannot be read; export it as Ogg Vorbis")
            }
            None => DAMAGED.into(),
        })
    }

    pub(super) fn sample_count(&self) -> u64 {
        self.streams.iter().map(|stream| stream.last_granule).fold(0, u64::saturating_add)
    }

    pub(super) fn decode(&self, budget: &mut Budget) -> MediaResult<Sound> {
        let mut whole = self.streams[0].decode(budget)?;
        for stream in &self.streams[1..] {
            let part = stream.decode(budget)?;
            if part.sample_rate != whole.sample_rate {
                return Err("changes its sample rate part of the way through".into());
            }
            whole.samples.extend(part.samples);
        }
        Ok(whole)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.streams.iter().flat_map(|stream| &stream.bytes).copied().collect()
    }
}

/// Recognises the other codecs that Ogg files commonly hold, by a stream's first packet.
fn codec_name(first_packet: &[u8]) -> Option<&'static str> {
    match first_packet.first_chunk()? {
        b"OpusH" => Some("Opus"),
        b"\x7fFLAC" => Some("FLAC"),
        b"Speex" => Some("Speex"),
        _ => None,
    }
}

/// Computes the checksum of a page, which counts its own field as zeros.
fn checksum(page: &[u8]) -> u32 {
    let mut crc = Crc32::new(0);
    crc.process_buf_bytes(&page[..CHECKSUM.start]);
    crc.process_buf_bytes(&[0; 4]);
    crc.process_buf_bytes(&page[CHECKSUM.end..]);
    crc.crc()
}

impl<'a> Page<'a> {
    fn read(file: &mut Reader<'a>) -> MediaResult<Page<'a>> {
        let start = file.rest();
        file.skip(MAGIC.len())?;
        let flags = file.u8()?;
        let granule = file.u64()?;
        let serial = file.u32()?;
        let _sequence_number = file.u32()?;
        let stated_checksum = file.u32()?;
        let segment_count = file.u8()?;
        let mut segments = Vec::new();
        for &length in file.take(segment_count.into())? {
            segments.push(file.take(length.into())?);
        }
        if checksum(&start[..start.len() - file.rest().len()]) != stated_checksum {
            return Err(DAMAGED.into());
        }
        Ok(Page { flags, granule, serial, segments })
    }

    fn to_bytes(&self, sequence_number: u32) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.push(self.flags);
        bytes.extend(self.granule.to_le_bytes());
        bytes.extend(self.serial.to_le_bytes());
        bytes.extend(sequence_number.to_le_bytes());
        // The checksum goes here once the page is whole.
        bytes.extend([0; 4]);
        bytes.push(self.segments.len() as u8);
        bytes.extend(self.segments.iter().map(|segment| segment.len() as u8));
        bytes.extend(self.segments.concat());
        let checksum = checksum(&bytes);
        bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }
}

impl Stream {
    /// Copies a page, with [`NO_COMMENTS`] in place of the comment packet.
    fn add_page(&mut self, page: &Page, serial: u32) {
        let mut copy = Page { serial, segments: Vec::new(), ..*page };
        if self.packet_count == COMMENT_PACKET {
            // The earlier pages of the comment packet were dropped, so there is nothing to
            // continue.
            copy.flags &= !CONTINUES_PACKET;
        }
        for &segment in &page.segments {
            let ends_packet = segment.len() < FULL_SEGMENT;
            if self.packet_count != COMMENT_PACKET {
                copy.segments.push(segment);
            } else if ends_packet {
                copy.segments.push(NO_COMMENTS);
            }
            if ends_packet {
                self.packet_count += 1;
            }
        }
        // A page that held only comments is dropped, unless it is needed to end the stream.
        if copy.segments.is_empty() && copy.flags & ENDS_STREAM == 0 {
            return;
        }
        self.bytes.extend(copy.to_bytes(self.page_count));
        self.page_count += 1;
        if page.granule != NO_GRANULE {
            self.last_granule = page.granule;
        }
    }

    fn decode(&self, budget: &mut Budget) -> MediaResult<Sound> {
        let reader = OggReader::try_new(demux::stream(&self.bytes), <_>::default());
        demux::decode(reader.map_err(|_| DAMAGED)?, BadPackets::Refuse, budget)
    }
}
