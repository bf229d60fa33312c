//! The rule about firing alerts.

registry! {
    alert_firing,
}
