//! Encodings in which each sample stands alone. Each function gives a value from -1 to 1.

/// Decodes a little-endian integer of 1 to 8 bytes. A single byte is unsigned, with silence at 128.
pub(super) fn integer(bytes: &[u8]) -> f32 {
    if let [byte] = *bytes {
        return (f32::from(byte) - 128.0) / 128.0;
    }
    // The bytes go at the top of an `i64`, which keeps the sign and gives every width one scale.
    let mut widened = [0; 8];
    widened[8 - bytes.len()..].copy_from_slice(bytes);
    i64::from_le_bytes(widened) as f32 / -(i64::MIN as f32)
}

/// Decodes a little-endian float of 4 or 8 bytes.
pub(super) fn float(bytes: &[u8]) -> f32 {
    match bytes.first_chunk() {
        Some(&double) => f64::from_le_bytes(double) as f32,
        None => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

pub(super) fn from_16_bits(sample: i16) -> f32 {
    f32::from(sample) / 32768.0
}

/// Decodes ITU-T G.711 A-law: a sign, an exponent of 3 bits and a mantissa of 4, with every other
/// bit inverted.
pub(super) fn a_law(byte: u8) -> f32 {
    let code = byte ^ 0x55;
    let mantissa = i16::from(code & 0xf) * 16 + 8;
    let magnitude = match code >> 4 & 7 {
        0 => mantissa,
        exponent => (mantissa + 256) << (exponent - 1),
    };
    from_16_bits(if code & 0x80 != 0 { magnitude } else { -magnitude })
}

/// Decodes ITU-T G.711 µ-law: a sign, an exponent of 3 bits and a mantissa of 4, with every bit
/// inverted.
pub(super) fn mu_law(byte: u8) -> f32 {
    const BIAS: i16 = 132;
    let code = !byte;
    let magnitude = ((i16::from(code & 0xf) * 8 + BIAS) << (code >> 4 & 7)) - BIAS;
    from_16_bits(if code & 0x80 != 0 { -magnitude } else { magnitude })
}
