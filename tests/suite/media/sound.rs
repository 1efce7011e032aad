//! WAV and Ogg files, in the many forms that editors, recorders and pipes give them.
//!
//! The numbers after the format tag in a call of `wav_format` are the channels, the bytes in a
//! block and the bits in a sample. In 8-bit samples, 128 is silence and 192 is 0.5.

use std::ops::Range;

use passframe_media::{Budget, Sound, SoundFile};
use passframe_tests::files::{WAV_PCM, riff_chunk, wav, wav_format, wav_from_chunks};

use super::{OGG, read_sound};
use crate::support::assert_contains;

// Each of these files is 800 samples of a tone, as SoX encodes them.
pub(super) const IMA: &[u8] = include_bytes!("../../sounds/ima.wav");
pub(super) const MICROSOFT: &[u8] = include_bytes!("../../sounds/microsoft.wav");
pub(super) const GSM: &[u8] = include_bytes!("../../sounds/gsm.wav");

// These are the format tags of WAV files.
const WAV_MICROSOFT_ADPCM: u16 = 2;
const WAV_FLOAT: u16 = 3;
const WAV_A_LAW: u16 = 6;
const WAV_MU_LAW: u16 = 7;
const WAV_IMA_ADPCM: u16 = 0x11;
const WAV_MP3: u16 = 0x55;
const WAV_EXTENSIBLE: u16 = 0xfffe;

/// The length of a `fact` chunk, in bytes.
const FACT_CHUNK_LENGTH: usize = 12;

/// Decodes a file. Also checks that the copy made for a package sounds the same, and is larger by
/// at most a `fact` chunk.
fn decode(bytes: &[u8]) -> Vec<[f32; 2]> {
    let sound = read_sound(bytes);
    let packed = SoundFile::parse(bytes).unwrap().to_bytes();
    assert!(read_sound(&packed) == sound);
    assert!(
        packed.len() <= bytes.len() + FACT_CHUNK_LENGTH,
        "{} from {}",
        packed.len(),
        bytes.len()
    );
    sound.samples
}

fn left_channel(bytes: &[u8]) -> Vec<f32> {
    decode(bytes).into_iter().map(|[left, _]| left).collect()
}

fn to_16_bits(sample: f32) -> i32 {
    (sample * 32768.0) as i32
}

fn left_channel_in_16_bits(bytes: &[u8]) -> Vec<i32> {
    left_channel(bytes).into_iter().map(to_16_bits).collect()
}

fn read_error(bytes: &[u8]) -> String {
    Sound::read(bytes, &mut Budget::default()).unwrap_err()
}

fn mono_wav(format_tag: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    let format = wav_format(format_tag, 1, bits.div_ceil(8), bits, &[]);
    wav_from_chunks(&[format, riff_chunk(b"data", data)])
}

/// Encodes a WAV file in the extensible format, where a GUID holds the real format tag and a mask
/// says which speakers the channels are for.
fn extensible_wav(
    format_tag: u16,
    channels: u16,
    bits: u16,
    speaker_mask: u8,
    data: &[u8],
) -> Vec<u8> {
    let guid = [format_tag as u8, 0, 0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71];
    // The extension is its own length, 22, then the valid bits, the mask and the GUID.
    let extension = [&[22, 0, bits as u8, 0, speaker_mask, 0, 0, 0][..], &guid].concat();
    let format = wav_format(WAV_EXTENSIBLE, channels, channels * bits / 8, bits, &extension);
    wav_from_chunks(&[format, riff_chunk(b"data", data)])
}

/// Encodes the samples 0 and 0.5 in a file whose header claims `length` both for the whole file and
/// for its data.
fn wav_claiming_length(length: u32) -> Vec<u8> {
    let mut file = wav(1, &[128, 192]);
    // These are the length fields of the `RIFF` chunk and of the `data` chunk.
    file[4..8].copy_from_slice(&length.to_le_bytes());
    file[40..44].copy_from_slice(&length.to_le_bytes());
    file
}

#[test]
fn integers_of_any_width_and_floats_give_the_same_samples() {
    for bits in [12_u16, 16, 20, 24, 32, 40, 64] {
        let low_bytes = vec![0; usize::from(bits.div_ceil(8)) - 1];
        // Samples are little-endian, so their top bytes make these two 0.5 and -1.
        let data = [&low_bytes[..], &[0x40], &low_bytes, &[0x80]].concat();
        assert_eq!(left_channel(&mono_wav(WAV_PCM, bits, &data)), [0.5, -1.0], "{bits} bits");
    }
    let singles = [0.5, -3.0, f32::NAN].map(f32::to_le_bytes).concat();
    assert_eq!(left_channel(&mono_wav(WAV_FLOAT, 32, &singles)), [0.5, -1.0, 0.0]);
    assert_eq!(left_channel(&extensible_wav(WAV_FLOAT, 1, 32, 4, &singles)), [0.5, -1.0, 0.0]);
    assert_eq!(left_channel(&mono_wav(WAV_FLOAT, 64, &0.5_f64.to_le_bytes())), [0.5]);
    assert_eq!(left_channel(&extensible_wav(WAV_PCM, 1, 24, 0, &[0, 0, 0x40])), [0.5]);
}

#[test]
fn a_law_and_mu_law_follow_their_tables() {
    let a_law = mono_wav(WAV_A_LAW, 8, &[0xd5, 0x55, 0xaa, 0x80]);
    assert_eq!(left_channel_in_16_bits(&a_law), [8, -8, 32256, 5504]);
    let mu_law = mono_wav(WAV_MU_LAW, 8, &[0xff, 0x7e, 0x80, 0x20]);
    assert_eq!(left_channel_in_16_bits(&mu_law), [0, -8, 32124, -7932]);
}

#[test]
fn compressed_files_give_what_sox_decodes_without_their_padding() {
    let cases = [
        (IMA, [[13682, 16437], [547, 170], [-5270, -8696]]),
        (MICROSOFT, [[14137, 15278], [-13, 171], [-5397, -7992]]),
        (GSM, [[16120, 16120], [904, 904], [-5568, -5568]]),
    ];
    for (file, expected) in cases {
        let samples = decode(file);
        assert_eq!(samples.len(), 800);
        let spot_checks = [3, 400, 799].map(|index| samples[index].map(to_16_bits));
        assert_eq!(spot_checks, expected);
    }
}

#[test]
fn the_last_adpcm_block_can_be_short() {
    let format = wav_format(WAV_IMA_ADPCM, 1, 256, 4, &[2, 0, 249, 1]);
    let short_block = riff_chunk(b"data", &[100, 0, 0, 0, 0x97, 0]);
    let file = wav_from_chunks(&[format, short_block]);
    assert_eq!(left_channel_in_16_bits(&file)[..3], [100, 111, 105]);
}

#[test]
fn an_adpcm_file_can_bring_its_own_predictor() {
    // The file's only predictor halves the last sample. The step is 16, and the codes are 1 and -1.
    let format = wav_format(WAV_MICROSOFT_ADPCM, 1, 256, 4, &[8, 0, 244, 1, 1, 0, 128, 0, 0, 0]);
    let block = riff_chunk(b"data", &[0, 16, 0, 200, 0, 10, 0, 0x1f]);
    let file = wav_from_chunks(&[format, riff_chunk(b"fact", &[4, 0, 0, 0]), block]);
    assert_eq!(left_channel_in_16_bits(&file), [10, 200, 116, 42]);
}

#[test]
fn an_unknown_length_runs_to_the_end_or_to_the_tags() {
    let list = riff_chunk(b"LIST", b"INFOIART\x03\0\0\0Jo\0");
    let id3v1 = [&b"TAG"[..], &[b' '; 125]].concat();
    // These are placeholders for a length that was not known when the header was written.
    for length in [0, u32::MAX, 0x7fff_ffff, 0x7fff_f000, 0x7fff_0000, 0x8000_0000] {
        for tail in [&[][..], &list, &id3v1] {
            assert_eq!(
                left_channel(&[&wav_claiming_length(length), tail].concat()),
                [0.0, 0.5],
                "{length:#x}"
            );
        }
    }
}

#[test]
fn a_big_endian_rifx_file_is_read() {
    let format = b"fmt \0\0\0\x10\0\x01\0\x01\0\0\x1f\x40\0\0\x3e\x80\0\x02\0\x10";
    let rifx = [&b"RIFX\0\0\0\x28WAVE"[..], format, b"data\0\0\0\x04\x40\0\x80\0"].concat();
    assert_eq!(left_channel(&rifx), [0.5, -1.0]);
}

#[test]
fn an_rf64_file_takes_its_length_from_its_ds64_chunk() {
    let rf64 = |length: u64| {
        let sizes = riff_chunk(b"ds64", &[0, length, 0, 0].map(u64::to_le_bytes).concat());
        [b"RF64\xff\xff\xff\xffWAVE", &sizes[..], &wav_claiming_length(u32::MAX)[12..]].concat()
    };
    assert_eq!(left_channel(&rf64(1)), [0.0]);
    assert_eq!(left_channel(&rf64(0)), [0.0, 0.5]);
    assert_eq!(read_error(&rf64(3)), "is cut short");
}

#[test]
fn chunks_can_be_odd_unpadded_unknown_or_out_of_order() {
    let format = wav_format(WAV_PCM, 1, 1, 8, &[0, 0]);
    let data = riff_chunk(b"data", &[192]);
    let odd = riff_chunk(b"note", b"odd");
    let unpadded = odd[..odd.len() - 1].to_vec();
    let wrong_alignment = wav_format(WAV_PCM, 1, 4, 8, &[]);
    for chunks in [
        [odd.clone(), format.clone(), data.clone()],
        [format.clone(), unpadded, data.clone()],
        [data.clone(), odd.clone(), format],
        [wrong_alignment, data, odd[..9].to_vec()],
    ] {
        assert_eq!(left_channel(&wav_from_chunks(&chunks)), [0.5]);
    }
}

#[test]
fn a_wav_file_can_start_with_an_id3_tag() {
    let tagged = [&b"ID3\x03\0\0\0\0\0\x08RIFFWEBP"[..], &wav(1, &[192])].concat();
    assert_eq!(left_channel(&tagged), [0.5]);
}

#[test]
fn more_than_two_channels_are_mixed_by_their_speakers() {
    let first_sample_in_percent =
        |file: &[u8]| decode(file)[0].map(|sample| (sample * 100.0).round() as i32);

    // Each channel of a 5.1 file is at its lowest in turn, while the others are silent.
    let five_point_one = [[-32, 0], [0, -32], [-23, -23], [-23, -23], [-23, 0], [0, -23]];
    for (channel, expected) in five_point_one.into_iter().enumerate() {
        let mut frame = [128; 6];
        frame[channel] = 0;
        assert_eq!(first_sample_in_percent(&wav(6, &frame)), expected, "channel {channel}");
    }

    assert_eq!(first_sample_in_percent(&wav(11, &[0; 11])), [-100, -100]);

    // The mask gives the front pair and the back left, where three channels usually have a centre.
    let masked = extensible_wav(WAV_PCM, 3, 8, 0x13, &[128, 128, 0]);
    assert_eq!(first_sample_in_percent(&masked), [-41, 0]);
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    for file in [&wav(2, &[128; 40])[..], IMA, MICROSOFT, OGG] {
        for length in (12..file.len()).step_by(7) {
            assert_eq!(read_error(&file[..length]), "is cut short", "{length} of {}", file.len());
        }
    }
}

// These are the flags of an Ogg page.
const PAGE_CONTINUES_PACKET: u8 = 1;
const PAGE_BEGINS_STREAM: u8 = 2;
const PAGE_ENDS_STREAM: u8 = 4;

/// Where an Ogg page has its checksum.
const PAGE_CHECKSUM: Range<usize> = 22..26;
/// The length of an Ogg page's fixed header. Its last byte counts the segments, whose lengths
/// follow.
const PAGE_HEADER_LENGTH: usize = 27;
/// The most bytes in a segment. A shorter segment ends a packet.
const FULL_SEGMENT: usize = 255;

/// Encodes an Ogg page that holds one whole packet, or the end of one.
fn ogg_page(flags: u8, stream: u8, packet: &[u8]) -> Vec<u8> {
    let mut segment_lengths = vec![FULL_SEGMENT as u8; packet.len() / FULL_SEGMENT];
    segment_lengths.push((packet.len() % FULL_SEGMENT) as u8);
    ogg_page_of_segments(flags, stream, &segment_lengths, packet)
}

fn ogg_page_of_segments(flags: u8, stream: u8, segment_lengths: &[u8], body: &[u8]) -> Vec<u8> {
    let segment_count = segment_lengths.len() as u8;
    // The zeros are the granule position, the rest of the stream's number, the page's number and
    // the checksum.
    let header =
        [&b"OggS\0"[..], &[flags], &[0; 8], &[stream], &[0; 11], &[segment_count]].concat();
    let mut page = [&header, segment_lengths, body].concat();
    let checksum = ogg_checksum(&page);
    page[PAGE_CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    page
}

/// Computes Ogg's CRC of a page whose checksum field is still zero.
fn ogg_checksum(page: &[u8]) -> u32 {
    const POLYNOMIAL: u32 = 0x04c1_1db7;
    let mut crc = 0_u32;
    for &byte in page {
        crc ^= u32::from(byte) << 24;
        for _ in 0..8 {
            crc = if crc >> 31 == 1 { (crc << 1) ^ POLYNOMIAL } else { crc << 1 };
        }
    }
    crc
}

/// Returns the segment lengths of the Ogg page at the start of some bytes.
fn segment_lengths(bytes: &[u8]) -> &[u8] {
    let segment_count = usize::from(bytes[PAGE_HEADER_LENGTH - 1]);
    &bytes[PAGE_HEADER_LENGTH..][..segment_count]
}

fn split_pages(mut file: &[u8]) -> Vec<&[u8]> {
    let mut pages = Vec::new();
    while !file.is_empty() {
        let lengths = segment_lengths(file);
        let body_length: usize = lengths.iter().map(|&length| usize::from(length)).sum();
        pages.push(file.split_off(..PAGE_HEADER_LENGTH + lengths.len() + body_length).unwrap());
    }
    pages
}

/// Copies [`OGG`] with `secret` in three places: a comment that spans two pages, a second stream,
/// and an ID3 tag at the end.
pub(super) fn tagged_ogg(secret: &str) -> Vec<u8> {
    const AUDIO_STREAM: u8 = 0;
    const VIDEO_STREAM: u8 = 7;

    let clean = SoundFile::parse(OGG).unwrap().to_bytes();
    let pages = split_pages(&clean);
    // The second page has the empty comment, in one segment, and then the setup packet.
    let lengths = segment_lengths(pages[1]);
    let setup = &pages[1][PAGE_HEADER_LENGTH + lengths.len() + usize::from(lengths[0])..];

    let text = format!("ARTIST={}", secret.repeat(99));
    let length = (text.len() as u32).to_le_bytes();
    let comment = [b"\x03vorbis\0\0\0\0\x01\0\0\0", &length[..], text.as_bytes(), &[1]].concat();
    let (comment_start, comment_end) = comment.split_at(FULL_SEGMENT);
    let headers = [
        ogg_page(PAGE_BEGINS_STREAM, VIDEO_STREAM, b"\x80theora"),
        pages[0].to_vec(),
        ogg_page_of_segments(0, AUDIO_STREAM, &[FULL_SEGMENT as u8], comment_start),
        ogg_page(PAGE_ENDS_STREAM, VIDEO_STREAM, secret.as_bytes()),
        ogg_page(PAGE_CONTINUES_PACKET, AUDIO_STREAM, comment_end),
        ogg_page(0, AUDIO_STREAM, setup),
    ];
    [headers.concat(), pages[2..].concat(), format!("TAG{secret}").into()].concat()
}

#[test]
fn an_ogg_file_can_have_tags_and_other_streams() {
    assert!(decode(&tagged_ogg("Jo Bloggs")) == decode(OGG));
}

#[test]
fn an_ogg_file_can_be_a_chain_of_up_to_64_parts() {
    assert!(decode(&OGG.repeat(2)) == decode(OGG).repeat(2));
    assert_contains(&read_error(&OGG.repeat(65)), "more than 64");
}

#[test]
fn an_ogg_file_with_a_flipped_bit_is_refused() {
    let mut damaged = OGG.to_vec();
    damaged[OGG.len() - 99] ^= 1;
    assert_contains(&read_error(&damaged), "damaged");
}

#[test]
fn an_encoding_that_is_not_read_is_named() {
    for (file, message) in [
        (ogg_page(PAGE_BEGINS_STREAM, 0, b"OpusHead"), "holds Opus audio"),
        (mono_wav(WAV_MP3, 0, &[0; 8]), "holds MP3 audio"),
        (mono_wav(0x40, 4, &[0; 8]), "holds 4-bit audio of format 0x0040"),
        (b"\0\0\0\x20ftypM4A ".to_vec(), "is really in the M4A format"),
    ] {
        let error = read_error(&file);
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_file_with_no_samples_is_refused() {
    assert_eq!(read_error(&wav(1, &[])), "has no sound in it");
}
