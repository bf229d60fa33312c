//! Encrypts an index with a key that is drawn from the input, so that it tells nothing once the input is gone.

use std::io::{self, Read};

use aes_gcm::{
    Aes256Gcm, Nonce,
    aead::{AeadInOut, Generate, KeyInit, consts::U12},
};
use archive::input::Input;
use sha2::{Digest, Sha256};

/// Reading all of an input would take as long as the index saves, so the key comes from this many pieces of each.
const PIECES: u64 = 64;
const PIECE_BYTES: u64 = 8 << 10;
const NONCE_BYTES: usize = 12;

pub(super) struct Cipher(Aes256Gcm);

impl Cipher {
    /// The key depends on `identity` too, so an index that is stale cannot be decrypted.
    pub(super) fn of(inputs: &[Input], identity: u64) -> Self {
        let mut hash = Sha256::new_with_prefix(identity.to_le_bytes());
        // Each file or folder that the user named counts, however small: it may be the only one that is deleted.
        let is_same_folder = |a: &Input, b: &Input| {
            let folders = a.name.split_once('/').zip(b.name.split_once('/'));
            folders.is_some_and(|((a, _), (b, _))| a == b)
        };
        for files in inputs.chunk_by(is_same_folder) {
            hash.update(pieces(files));
        }
        Self(Aes256Gcm::new(&hash.finalize()))
    }

    /// The ciphertext, its tag and its nonce.
    pub(super) fn encrypt(&self, pieces: &[&[u8]]) -> io::Result<Vec<u8>> {
        let nonce = Nonce::<U12>::try_generate().map_err(io::Error::other)?;
        let mut bytes = pieces.concat();
        self.0
            .encrypt_in_place(&nonce, &[], &mut bytes)
            .map_err(|_| io::Error::other("it cannot be encrypted"))?;
        bytes.extend_from_slice(&nonce);
        Ok(bytes)
    }

    /// None if it is damaged, or was encrypted with another key.
    pub(super) fn decrypt(&self, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
        let nonce = Nonce::<U12>::from(*bytes.last_chunk::<NONCE_BYTES>()?);
        bytes.truncate(bytes.len() - NONCE_BYTES);
        self.0.decrypt_in_place(&nonce, &[], &mut bytes).ok()?;
        Some(bytes)
    }
}

/// Pieces from evenly spaced offsets of `files`, taken as one.
fn pieces(files: &[Input]) -> Vec<u8> {
    let total: u64 = files.iter().map(|file| file.size).sum();
    let step = (total / PIECES).max(PIECE_BYTES);
    let (mut bytes, mut offset) = (Vec::new(), 0);
    for file in files {
        while offset < file.size {
            // Of a file that cannot be read, the index holds nothing either.
            let _ = (file.open)(offset)
                .and_then(|content| content.take(PIECE_BYTES).read_to_end(&mut bytes));
            offset += step;
        }
        offset -= file.size;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_the_bytes_of_every_input_to_decrypt() {
        let cipher = |large: u8, small: u8| {
            let inputs = [
                Input::from_bytes("a.tar", vec![large; 3 << 20]),
                Input::from_bytes("b.yaml", vec![small; 100]),
            ];
            Cipher::of(&inputs, 7)
        };
        let encrypted = cipher(1, 1).encrypt(&[b"an ", b"index"]).unwrap();
        assert_eq!(
            [(1, 1), (0, 1), (1, 0)]
                .map(|(large, small)| cipher(large, small).decrypt(encrypted.clone())),
            [Some(b"an index".to_vec()), None, None]
        );
    }
}
