//! JSON to a tree. serde_json gives no positions, but a borrowed key's address tells where it stands.

use std::{borrow::Cow, cell::Cell, fmt};

use super::limits;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Data, Span, UNREAD_FIELDS, Value, yaml::Flaw};

/// Parses `text`, leaving out the fields that no importer reads.
pub fn parse(text: &str) -> Result<Value<'_>, Flaw> {
    parse_without(text, UNREAD_FIELDS)
}

pub fn parse_without<'a>(text: &'a str, skipped: &[&str]) -> Result<Value<'a>, Flaw> {
    let seed = Seed {
        text,
        values: &Cell::new(0),
        span: Span::Offset(0),
        skipped,
    };
    seed.deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(|error| {
            let reason = error.to_string();
            let reason = reason
                .split(" at line ")
                .next()
                .unwrap_or_default()
                .to_owned();
            Flaw {
                line: error.line().saturating_sub(1) as u32,
                reason,
            }
        })
}

#[derive(Clone, Copy)]
struct Seed<'a, 'c> {
    text: &'a str,
    values: &'c Cell<usize>,
    span: Span,
    skipped: &'c [&'c str],
}

impl<'a> Seed<'a, '_> {
    fn value(self, data: Data<'a>) -> Value<'a> {
        Value {
            data,
            span: self.span,
        }
    }

    fn literal<E>(self, text: impl ToString) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Literal(text.to_string().into())))
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'a, '_> {
    type Value = Value<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Value<'a>, D::Error> {
        self.values.set(self.values.get() + 1);
        if self.values.get() > limits::VALUES {
            return Err(Error::custom(format!(
                "it has more than {} values",
                limits::VALUES
            )));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Seed<'a, '_> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Literal(if value { "true" } else { "false" }.into())))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value<'a>, E> {
        self.literal(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value<'a>, E> {
        self.literal(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value<'a>, E> {
        self.literal(value)
    }

    fn visit_str<E>(self, value: &str) -> Result<Value<'a>, E> {
        Ok(self.value(Data::Text(value.to_owned().into())))
    }

    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Value<'a>, E> {
        let opening_quote = value.as_ptr() as usize - self.text.as_ptr() as usize - 1;
        Ok(Value {
            data: Data::Text(Cow::Borrowed(value)),
            span: Span::Offset(opening_quote as u32),
        })
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self)? {
            items.push(item);
        }
        Ok(self.value(Data::List(items)))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let mut entries = Vec::new();
        while let Some(Value {
            data: Data::Text(key),
            span,
        }) = access.next_key_seed(self)?
        {
            if self.skipped.contains(&&*key) {
                access.next_value::<IgnoredAny>()?;
            } else {
                let value = access.next_value_seed(Self { span, ..self })?;
                entries.push((key, Value { span, ..value }));
            }
        }
        Ok(self.value(Data::Map(entries)))
    }
}
