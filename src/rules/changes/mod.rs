//! Rules about what someone has changed or switched off.

registry! {
    switched_off,
    change_before_failure,
}

mod machine_config;
