//! The certificates that an APK names. The signatures themselves are not checked.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
};

use android_ctl_core::{
    Result,
    apk::{Archive, binary_xml::u32_at},
    record,
};
use android_ctl_support::{clock::utc, hex};
use sha2::{Digest, Sha256};
use x509_cert::{
    certificate::{CertificateInner, Raw},
    der::{AnyRef, Decode, Encode, SliceReader, Tagged},
};

const LARGEST_BLOCK: u64 = 8 << 20;
const MOST_SIGNERS: usize = 32;
const SCHEMES: [(u32, &str); 3] = [(0x7109_871a, "v2"), (0xf053_68c0, "v3"), (0x1b93_ad61, "v3.1")];

record! {
    /// A certificate that an APK says it is signed with.
    Signer {
        /// Whose it is. `None` if it cannot be read.
        subject: Option<String>,
        /// Its fingerprint, as `apksigner` prints it.
        sha256: String,
        /// When it expires, in UTC.
        expires: Option<String>,
        /// The signature schemes that name it, such as `v2`.
        schemes: Vec<String>,
    }
}

/// Each certificate in DER form, with the signature scheme that names it.
fn certificates(mut apk: Archive) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let is_signature = |name: &String| {
        let name = name.to_uppercase();
        name.starts_with("META-INF/") && [".RSA", ".DSA", ".EC"].iter().any(|end| name.ends_with(end))
    };
    let mut certificates = Vec::new();
    for name in apk.names().filter(is_signature).take(MOST_SIGNERS).collect::<Vec<_>>() {
        certificates.extend(of_jar_signature(&apk.read_up_to(&name, 1 << 20)?).map(|certificate| ("v1", certificate)));
    }
    let block = signing_block(apk.into_file()).unwrap_or_default();
    let mut rest = &block[..];
    while let Some(pair) = u32_at(rest, 0).and_then(|length| rest.split_off(..(length as usize).checked_add(8)?)) {
        if let Some((_, scheme)) = SCHEMES.into_iter().find(|(id, _)| u32_at(pair, 8) == Some(*id)) {
            // Each signer starts with its signed data, which has digests and then certificates.
            let signers = items(&pair[12..]).take(1).flat_map(items);
            let own = signers.filter_map(|signer| items(items(items(signer).next()?).nth(1)?).next());
            certificates.extend(own.map(|certificate| (scheme, certificate.to_vec())).take(MOST_SIGNERS));
        }
    }
    Ok(certificates)
}

pub(super) fn of(apk: Archive) -> Result<Vec<Signer>> {
    let mut signers: Vec<Signer> = Vec::new();
    for (scheme, bytes) in certificates(apk)?.into_iter().take(4 * MOST_SIGNERS) {
        let sha256 = hex(&Sha256::digest(&bytes));
        if let Some(known) = signers.iter_mut().find(|signer| signer.sha256 == sha256) {
            known.schemes.push(scheme.to_owned());
            continue;
        }
        let certificate = CertificateInner::<Raw>::from_der(&bytes).ok();
        let facts = certificate.as_ref().map(CertificateInner::tbs_certificate);
        let expires = facts.map(|facts| utc(facts.validity().not_after.to_unix_duration().as_secs()));
        signers.push(Signer {
            subject: facts.map(|facts| facts.subject().to_string()),
            sha256,
            expires,
            schemes: vec![scheme.to_owned()],
        });
    }
    Ok(signers)
}

/// The id-value pairs of the APK Signing Block, which lies just before the central directory.
fn signing_block((mut file, index): (File, u64)) -> Option<Vec<u8>> {
    let mut read = |start: u64, length: u64| {
        let mut bytes = vec![0; length as usize];
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
    };
    let footer = read(index.checked_sub(24)?, 24).filter(|footer| footer.ends_with(b"APK Sig Block 42"))?;
    let size = Some(u64::from_le_bytes(*footer.first_chunk()?)).filter(|size| *size <= LARGEST_BLOCK)?;
    read(index.checked_sub(size)?, size.checked_sub(24)?)
}

/// Splits a sequence of length-prefixed items.
fn items(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || rest.split_off(..(u32_at(rest, 0)? as usize).checked_add(4)?)?.get(4..))
}

fn parts(value: AnyRef<'_>) -> impl Iterator<Item = AnyRef<'_>> {
    let mut reader = SliceReader::new(value.value()).ok();
    std::iter::from_fn(move || AnyRef::decode(reader.as_mut()?).ok())
}

/// From a PKCS #7 file: of its certificates, the one whose serial number the signer gives.
fn of_jar_signature(bytes: &[u8]) -> Option<Vec<u8>> {
    let signed = parts(parts(AnyRef::from_der(bytes).ok()?).nth(1)?).next()?;
    let serial = parts(parts(parts(parts(signed).last()?).next()?).nth(1)?).nth(1)?;
    let has_it =
        |certificate: &AnyRef| parts(*certificate).take(1).flat_map(parts).take(2).any(|field| field == serial);
    parts(parts(signed).find(|part| part.tag().is_context_specific())?).find(has_it)?.to_der().ok()
}
