//! Rules about certificates.

registry! {
    supplied_certificate_unfit,
}

mod behind_error;
