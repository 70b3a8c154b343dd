//! Random names that nobody can guess, and the hashes that are stored in their place.

use judge_engine::Error;
use sha2::{Digest, Sha256};

/// Gives that many random bytes, in hexadecimal.
pub(crate) fn random<const BYTES: usize>() -> Result<String, Error> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Failed(format!("the system gives no random bytes: {error}")))?;
    Ok(hexadecimal(&bytes))
}

/// Gives a UUID of version 4.
pub(crate) fn uuid() -> Result<String, Error> {
    let digits = random::<16>()?;
    let variant = ["8", "9", "a", "b"][usize::from(digits.as_bytes()[16]) % 4];
    let fourth = format!("{variant}{}", &digits[17..20]);
    Ok(format!("{}-{}-4{}-{fourth}-{}", &digits[..8], &digits[8..12], &digits[13..16], &digits[20..]))
}

/// A secret has too many bits to be searched for, so it needs no salt and no slow hash.
pub(crate) fn hash(secret: impl AsRef<[u8]>) -> String {
    hexadecimal(&Sha256::digest(secret))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
