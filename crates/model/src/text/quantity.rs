//! Kubernetes' quantities, such as `500m` and `1.5Gi`.

pub fn parse(text: &str) -> Option<f64> {
    const DECIMAL: [(&str, i32); 9] = [
        ("n", -3),
        ("u", -2),
        ("m", -1),
        ("k", 1),
        ("M", 2),
        ("G", 3),
        ("T", 4),
        ("P", 5),
        ("E", 6),
    ];
    const BINARY: [(&str, i32); 6] = [
        ("Ki", 1),
        ("Mi", 2),
        ("Gi", 3),
        ("Ti", 4),
        ("Pi", 5),
        ("Ei", 6),
    ];
    let scaled = |units: &[(&str, i32)], base: f64| {
        units.iter().find_map(|(unit, power)| {
            Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * base.powi(*power))
        })
    };
    let amount = scaled(&BINARY, 1024.0)
        .or_else(|| scaled(&DECIMAL, 1000.0))
        .or_else(|| text.parse().ok());
    amount.filter(|amount| amount.is_finite())
}

/// An amount, in the largest unit of which it is a whole number.
pub fn format(resource: &str, amount: f64) -> String {
    let (count, units): (u64, &[(u64, &str)]) = if resource == "cpu" {
        ((amount * 1000.0).round() as u64, &[(1000, ""), (1, "m")])
    } else {
        (
            amount.round() as u64,
            &[
                (1 << 40, "Ti"),
                (1 << 30, "Gi"),
                (1 << 20, "Mi"),
                (1_000_000_000, "G"),
                (1_000_000, "M"),
                (1 << 10, "Ki"),
                (1, ""),
            ],
        )
    };
    let unit = units
        .iter()
        .find(|(size, _)| count > 0 && count % size == 0);
    unit.map_or("0".to_owned(), |(size, name)| {
        format!("{}{name}", count / size)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_each_kind_of_suffix() {
        let amounts = ["500m", "2", "1.5Gi", "129M", "1e3", "lots", "inf"].map(super::parse);
        assert_eq!(
            amounts,
            [
                Some(0.5),
                Some(2.0),
                Some(1_610_612_736.0),
                Some(129e6),
                Some(1000.0),
                None,
                None
            ]
        );
    }
}
