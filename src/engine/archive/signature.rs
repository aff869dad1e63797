//! SSHSIG signatures over a run's tag manifest.

use ssh_key::{Algorithm, PublicKey, SshSig};

use super::layout::TAG_MANIFEST;
use crate::engine::diagnostic::{Code, Problem, Result};

pub const NAMESPACE: &str = "recount";

fn bad(message: String) -> Problem {
    Problem::new(Code::BadSignature, message).help("get the run again from its publisher")
}

pub fn parse(armoured: &[u8]) -> Result<SshSig> {
    SshSig::from_pem(armoured)
        .map_err(|error| bad(format!("the signature cannot be read: {error}")))
}

/// Checks that the key inside the signature made it, which says nothing of whose key that is.
pub fn check(signature: &SshSig, tag_manifest: &[u8]) -> Result<()> {
    if signature.namespace() != NAMESPACE {
        return Err(bad(format!("the signature is for the namespace `{}`", signature.namespace()))
            .help(format!("sign with `ssh-keygen -Y sign -n {NAMESPACE}`")));
    }
    if !is_checkable(signature) {
        return Err(bad(format!(
            "recount cannot check a signature by a `{}` key",
            signature.algorithm()
        ))
        .help(format!("check it with `ssh-keygen -Y verify -n {NAMESPACE}`")));
    }
    PublicKey::from(signature.public_key().clone())
        .verify(NAMESPACE, tag_manifest, signature)
        .map_err(|_| bad(format!("the signature was not made over this `{TAG_MANIFEST}`")))
}

fn is_checkable(signature: &SshSig) -> bool {
    !signature.public_key().is_certificate()
        && matches!(
            signature.algorithm(),
            Algorithm::Ed25519
                | Algorithm::Rsa { .. }
                | Algorithm::Ecdsa { .. }
                | Algorithm::SkEd25519
                | Algorithm::SkEcdsaSha2NistP256
        )
}

/// A signature that is present must hold, even when nobody asks who made it.
pub(super) fn check_intact(armoured: &[u8], tag_manifest: &[u8]) -> Result<()> {
    let signature = parse(armoured)?;
    if is_checkable(&signature) { check(&signature, tag_manifest) } else { Ok(()) }
}
