//! WAV and Ogg files in the forms that editors, recorders and pipes give them.

use passframe_media::{Budget, Sound, SoundFile};
use passframe_tests::files::{riff, riff_chunk, wav, wav_format};

use super::OGG;

/// 800 samples of a tone, as SoX encodes them.
pub(super) const IMA: &[u8] = include_bytes!("../../sounds/ima.wav");
pub(super) const MICROSOFT: &[u8] = include_bytes!("../../sounds/microsoft.wav");
pub(super) const GSM: &[u8] = include_bytes!("../../sounds/gsm.wav");

/// Also checks that the copy for a package sounds the same, and gains at most a `fact` chunk.
fn samples(bytes: &[u8]) -> Vec<[f32; 2]> {
    let sound = Sound::read(bytes, &mut Budget::default()).unwrap();
    let packed = SoundFile::parse(bytes).unwrap().to_bytes();
    assert!(Sound::read(&packed, &mut Budget::default()).unwrap() == sound);
    assert!(packed.len() <= bytes.len() + 12, "{} from {}", packed.len(), bytes.len());
    sound.samples
}

fn left(bytes: &[u8]) -> Vec<f32> {
    samples(bytes).iter().map(|sample| sample[0]).collect()
}

fn left_as_16_bits(bytes: &[u8]) -> Vec<i32> {
    left(bytes).iter().map(|sample| (sample * 32768.0) as i32).collect()
}

fn refusal(bytes: &[u8]) -> String {
    Sound::read(bytes, &mut Budget::default()).unwrap_err()
}

fn mono(tag: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    riff(&[wav_format(tag, 1, bits.div_ceil(8), bits, &[]), riff_chunk(b"data", data)])
}

fn extensible(tag: u8, channels: u16, bits: u16, mask: u8, data: &[u8]) -> Vec<u8> {
    let guid = [tag, 0, 0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71];
    let rest = [&[22, 0, bits as u8, 0, mask, 0, 0, 0][..], &guid].concat();
    riff(&[
        wav_format(0xfffe, channels, channels * bits / 8, bits, &rest),
        riff_chunk(b"data", data),
    ])
}

/// A file of the samples 0 and 0.5, which gives `length` for both itself and its data.
fn stating(length: u32) -> Vec<u8> {
    let mut file = wav(1, &[128, 192]);
    file[4..8].copy_from_slice(&length.to_le_bytes());
    file[40..44].copy_from_slice(&length.to_le_bytes());
    file
}

#[test]
fn integers_of_any_width_and_floats_give_the_same_samples() {
    for bits in [12_u16, 16, 20, 24, 32, 40, 64] {
        let low_bytes = vec![0; usize::from(bits.div_ceil(8)) - 1];
        let data = [&low_bytes[..], &[0x40], &low_bytes, &[0x80]].concat();
        assert_eq!(left(&mono(1, bits, &data)), [0.5, -1.0], "{bits} bits");
    }
    let singles = [0.5, -3.0, f32::NAN].map(f32::to_le_bytes).concat();
    assert_eq!(left(&mono(3, 32, &singles)), [0.5, -1.0, 0.0]);
    assert_eq!(left(&extensible(3, 1, 32, 4, &singles)), [0.5, -1.0, 0.0]);
    assert_eq!(left(&mono(3, 64, &0.5_f64.to_le_bytes())), [0.5]);
    assert_eq!(left(&extensible(1, 1, 24, 0, &[0, 0, 0x40])), [0.5]);
}

#[test]
fn a_law_and_mu_law_follow_their_tables() {
    assert_eq!(left_as_16_bits(&mono(6, 8, &[0xd5, 0x55, 0xaa, 0x80])), [8, -8, 32256, 5504]);
    assert_eq!(left_as_16_bits(&mono(7, 8, &[0xff, 0x7e, 0x80, 0x20])), [0, -8, 32124, -7932]);
}

#[test]
fn compressed_files_give_what_sox_decodes_without_their_padding() {
    let cases = [
        (IMA, [[13682, 16437], [547, 170], [-5270, -8696]]),
        (MICROSOFT, [[14137, 15278], [-13, 171], [-5397, -7992]]),
        (GSM, [[16120, 16120], [904, 904], [-5568, -5568]]),
    ];
    for (file, expected) in cases {
        let decoded = samples(file);
        let found = [3, 400, 799].map(|at| decoded[at].map(|sample| (sample * 32768.0) as i32));
        assert_eq!((decoded.len(), found), (800, expected));
    }
}

#[test]
fn the_last_adpcm_block_can_be_short_and_a_file_can_bring_its_own_predictor() {
    let ima = [
        wav_format(0x11, 1, 256, 4, &[2, 0, 249, 1]),
        riff_chunk(b"data", &[100, 0, 0, 0, 0x97, 0]),
    ];
    assert_eq!(left_as_16_bits(&riff(&ima))[..3], [100, 111, 105]);
    // Its one predictor halves the last sample. The step is 16, and the codes are 1 and -1.
    let halving = wav_format(2, 1, 256, 4, &[8, 0, 244, 1, 1, 0, 128, 0, 0, 0]);
    let block = riff_chunk(b"data", &[0, 16, 0, 200, 0, 10, 0, 0x1f]);
    let file = riff(&[halving, riff_chunk(b"fact", &[4, 0, 0, 0]), block]);
    assert_eq!(left_as_16_bits(&file), [10, 200, 116, 42]);
}

#[test]
fn an_unknown_length_runs_to_the_end_or_to_the_tags() {
    let list = riff_chunk(b"LIST", b"INFOIART\x03\0\0\0Jo\0");
    let id3v1 = [&b"TAG"[..], &[b' '; 125]].concat();
    for length in [0, u32::MAX, 0x7fff_ffff, 0x7fff_f000, 0x7fff_0000, 0x8000_0000] {
        for tail in [&[][..], &list, &id3v1] {
            assert_eq!(left(&[&stating(length), tail].concat()), [0.0, 0.5], "{length:#x}");
        }
    }
}

#[test]
fn rifx_and_rf64_files_are_read() {
    let format = b"fmt \0\0\0\x10\0\x01\0\x01\0\0\x1f\x40\0\0\x3e\x80\0\x02\0\x10";
    let rifx = [&b"RIFX\0\0\0\x28WAVE"[..], format, b"data\0\0\0\x04\x40\0\x80\0"].concat();
    assert_eq!(left(&rifx), [0.5, -1.0]);

    let rf64 = |length: u64| {
        let sizes = riff_chunk(b"ds64", &[0, length, 0, 0].map(u64::to_le_bytes).concat());
        [b"RF64\xff\xff\xff\xffWAVE", &sizes[..], &stating(u32::MAX)[12..]].concat()
    };
    assert_eq!([left(&rf64(1)), left(&rf64(0))], [vec![0.0], vec![0.0, 0.5]]);
    assert_eq!(refusal(&rf64(3)), "is cut short");
}

#[test]
fn chunks_can_be_odd_unpadded_unknown_or_out_of_order() {
    let format = wav_format(1, 1, 1, 8, &[0, 0]);
    let data = riff_chunk(b"data", &[192]);
    let odd = riff_chunk(b"note", b"odd");
    let unpadded = odd[..odd.len() - 1].to_vec();
    let wrong_alignment = wav_format(1, 1, 4, 8, &[]);
    for chunks in [
        [odd.clone(), format.clone(), data.clone()],
        [format.clone(), unpadded, data.clone()],
        [data.clone(), odd.clone(), format],
        [wrong_alignment, data, odd[..9].to_vec()],
    ] {
        assert_eq!(left(&riff(&chunks)), [0.5]);
    }
    let tagged = [&b"ID3\x03\0\0\0\0\0\x08RIFFWEBP"[..], &wav(1, &[192])].concat();
    assert_eq!(left(&tagged), [0.5]);
}

#[test]
fn more_than_two_channels_are_mixed_by_their_speakers() {
    let percent = |file: &[u8]| samples(file)[0].map(|sample| (sample * 100.0).round() as i32);
    let alone = |channel| {
        let mut frame = [128; 6];
        frame[channel] = 0;
        percent(&wav(6, &frame))
    };
    let five_point_one = [[-32, 0], [0, -32], [-23, -23], [-23, -23], [-23, 0], [0, -23]];
    assert_eq!([0, 1, 2, 3, 4, 5].map(alone), five_point_one);
    assert_eq!(percent(&wav(11, &[0; 11])), [-100, -100]);
    // The mask gives the front pair and the back left, where three channels usually have a centre.
    assert_eq!(percent(&extensible(1, 3, 8, 0x13, &[128, 128, 0])), [-41, 0]);
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    for file in [&wav(2, &[128; 40])[..], IMA, MICROSOFT, OGG] {
        for length in (12..file.len()).step_by(7) {
            assert_eq!(refusal(&file[..length]), "is cut short", "{length} of {}", file.len());
        }
    }
}

/// One page of an Ogg file, with one packet or one part of a packet.
fn page(flags: u8, serial: u8, packet: &[u8], is_whole: bool) -> Vec<u8> {
    let mut lengths = vec![255; packet.len() / 255];
    lengths.extend(is_whole.then_some((packet.len() % 255) as u8));
    let header = [&b"OggS\0"[..], &[flags], &[0; 8], &[serial], &[0; 11], &[lengths.len() as u8]];
    sealed([&header.concat(), &lengths, packet].concat())
}

/// Fills in a page's checksum.
fn sealed(mut page: Vec<u8>) -> Vec<u8> {
    page[22..26].fill(0);
    let mut crc = 0_u32;
    for &byte in &page {
        crc ^= u32::from(byte) << 24;
        for _ in 0..8 {
            crc = (crc << 1) ^ ((crc >> 31) * 0x04c1_1db7);
        }
    }
    page[22..26].copy_from_slice(&crc.to_le_bytes());
    page
}

/// The tone, with a comment of two pages and a second stream that both hold `secret`.
pub(super) fn tagged_ogg(secret: &str) -> Vec<u8> {
    let clean = SoundFile::parse(OGG).unwrap().to_bytes();
    let mut pages = Vec::new();
    let mut rest = &clean[..];
    while let Some(&count) = rest.get(26) {
        let lengths = &rest[27..][..count.into()];
        let body: usize = lengths.iter().map(|&length| usize::from(length)).sum();
        pages.push(rest.split_off(..27 + lengths.len() + body).unwrap());
    }
    // The second page has the empty comment, in one segment, and then the setup packet.
    let setup = &pages[1][27 + usize::from(pages[1][26]) + usize::from(pages[1][27])..];
    let text = format!("ARTIST={}", secret.repeat(99));
    let length = (text.len() as u32).to_le_bytes();
    let comment = [b"\x03vorbis\0\0\0\0\x01\0\0\0", &length[..], text.as_bytes(), &[1]].concat();
    let headers = [
        page(2, 7, b"\x80theora", true),
        pages[0].to_vec(),
        page(0, 0, &comment[..255], false),
        page(4, 7, secret.as_bytes(), true),
        page(1, 0, &comment[255..], true),
        page(0, 0, setup, true),
    ];
    [headers.concat(), pages[2..].concat(), format!("TAG{secret}").into()].concat()
}

#[test]
fn an_ogg_file_can_have_tags_other_streams_and_several_parts() {
    let tone = samples(OGG);
    assert!(samples(&tagged_ogg("Jo Bloggs")) == tone);
    assert!(samples(&[OGG, OGG].concat()) == [&tone[..], &tone].concat());
    assert!(refusal(&OGG.repeat(65)).contains("more than 64"));
    let mut damaged = OGG.to_vec();
    damaged[OGG.len() - 99] ^= 1;
    assert!(refusal(&damaged).contains("damaged"));
}

#[test]
fn an_encoding_that_is_not_read_is_named() {
    assert!(refusal(&page(2, 0, b"OpusHead", true)).starts_with("holds Opus audio"));
    assert!(refusal(&mono(0x55, 0, &[0; 8])).starts_with("holds MP3 audio"));
    assert!(refusal(&mono(0x40, 4, &[0; 8])).starts_with("holds 4-bit audio of format 0x0040"));
    assert!(refusal(b"ID3\x03\0\0\0\0\0\0\xff\xfb").starts_with("is really in the MP3 format"));
    assert_eq!(refusal(&wav(1, &[])), "has no sound in it");
}
