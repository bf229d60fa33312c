//! Rules about certificates.

registry! {
    supplied_certificate_expired,
}

mod behind_error;
