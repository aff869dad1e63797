//! The schema as a tree, by which the entries of the leaves are put together into JSON.

use std::collections::HashSet;
use std::io::Write;
use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;

use super::guard::damaged;
use super::leaf::Leaf;
use crate::engine::diagnostic::{Code, Problem, Result, abbreviate};
use crate::engine::table::Limits;
use crate::engine::value::{FieldPath, Step, Value};

pub struct Schema {
    pub fields: Vec<Field>,
    pub leaves: usize,
}

pub struct Field {
    pub name: String,
    /// The stored columns at or below it.
    pub leaves: Range<usize>,
    shape: Shape,
}

enum Shape {
    Scalar,
    Object(Vec<Field>),
    /// The field is null where the definition level is below this one.
    Optional(i16, Box<Shape>),
    /// Empty below the definition level; an entry at the repetition level adds an element.
    List(Level, Box<Shape>),
    /// A list whose elements are a scalar key, then a value of this shape.
    Map(Level, Box<Shape>),
}

#[derive(Clone, Copy, Default)]
struct Level {
    definition: i16,
    repetition: i16,
    depth: usize,
}

impl Schema {
    pub fn of(root: &Type, limits: &Limits) -> Result<Schema> {
        let mut schema = Schema { fields: Vec::new(), leaves: 0 };
        schema.fields = schema.children(root, Level::default(), limits)?;
        Ok(schema)
    }

    fn children(&mut self, group: &Type, level: Level, limits: &Limits) -> Result<Vec<Field>> {
        if level.depth > limits.json_depth {
            let limit = limits.json_depth as u64;
            return Err(Limits::exceeded("nesting", limit, "levels", "json_depth"));
        }
        let mut names = HashSet::new();
        let mut fields = Vec::new();
        for child in group.get_fields() {
            if !names.insert(child.name()) {
                let message = format!("two columns are named `{}`", abbreviate(child.name(), 60));
                return Err(Problem::new(Code::BadRows, message).help("rename one of them"));
            }
            fields.push(self.field(child, level, limits)?);
        }
        Ok(fields)
    }

    fn field(&mut self, stored: &Type, outer: Level, limits: &Limits) -> Result<Field> {
        let repetition = stored.get_basic_info().repetition();
        let level = Level {
            definition: outer.definition + i16::from(repetition != Repetition::REQUIRED),
            repetition: outer.repetition + i16::from(repetition == Repetition::REPEATED),
            depth: outer.depth + 1,
        };
        let first = self.leaves;
        let inner = if stored.is_primitive() {
            self.leaves += 1;
            Shape::Scalar
        } else {
            collection(stored, self.children(stored, level, limits)?)
        };
        Ok(Field {
            name: stored.name().to_owned(),
            leaves: first..self.leaves,
            shape: match repetition {
                Repetition::REQUIRED => inner,
                Repetition::OPTIONAL => Shape::Optional(level.definition, inner.into()),
                Repetition::REPEATED => Shape::List(level, inner.into()),
            },
        })
    }

    /// The stored column at this path, if it holds one scalar a row.
    pub fn plain_leaf(&self, path: &FieldPath) -> Option<usize> {
        let (mut fields, mut leaf) = (&self.fields[..], None);
        for step in &path.0 {
            let is_named = |field: &&Field| matches!(step, Step::Key(key) if *key == field.name);
            let field = fields.iter().find(is_named)?;
            (fields, leaf) = match field.shape.when_present() {
                Shape::Object(inner) => (&inner[..], None),
                Shape::Scalar => (&[][..], Some(field.leaves.start)),
                _ => return None,
            };
        }
        leaf
    }

    /// The names of the columns, and of the fields of those that are objects.
    pub fn names(&self) -> Vec<String> {
        fn add(fields: &[Field], outer: &[Step], names: &mut Vec<String>) {
            for field in fields {
                let path = FieldPath([outer, &[Step::Key(field.name.clone())]].concat());
                match field.shape.when_present() {
                    Shape::Object(inner) => add(inner, &path.0, names),
                    _ => names.push(path.to_string()),
                }
            }
        }
        let mut names = Vec::new();
        add(&self.fields, &[], &mut names);
        names
    }
}

/// A group marked as a list or map wraps one repeated field, which mostly wraps the element in
/// turn. The exceptions are those of "Backward-compatibility rules" in Parquet's LogicalTypes.md.
fn collection(stored: &Type, fields: Vec<Field>) -> Shape {
    use ConvertedType::{LIST, MAP, MAP_KEY_VALUE};
    let mark = stored.get_basic_info().converted_type();
    let (name, level, element) = match <[Field; 1]>::try_from(fields) {
        Ok([Field { name, shape: Shape::List(level, element), .. }])
            if matches!(mark, LIST | MAP | MAP_KEY_VALUE) =>
        {
            (name, level, element)
        }
        Ok(fields) => return Shape::Object(fields.into()),
        Err(fields) => return Shape::Object(fields),
    };
    let Shape::Object(mut parts) = *element else {
        return Shape::List(level, element);
    };
    let is_wrapper = name != "array" && name != format!("{}_tuple", stored.name());
    match &parts[..] {
        [_] if mark == LIST && is_wrapper => Shape::List(level, parts.remove(0).shape.into()),
        [key, _] if mark != LIST && matches!(key.shape.when_present(), Shape::Scalar) => {
            Shape::Map(level, parts.remove(1).shape.into())
        }
        _ => Shape::List(level, Shape::Object(parts).into()),
    }
}

/// Writes the next value of these fields. `leaves` are theirs, in order.
pub fn write_object<'a>(
    fields: impl Iterator<Item = &'a Field>,
    mut leaves: &mut [Leaf],
    out: &mut Vec<u8>,
) -> Result<()> {
    out.push(b'{');
    for (position, field) in fields.enumerate() {
        if position > 0 {
            out.push(b',');
        }
        write_key(&field.name, out)?;
        let own = leaves.split_off_mut(..field.leaves.len());
        field.shape.write(own.unwrap_or_default(), out)?;
    }
    out.push(b'}');
    Ok(())
}

fn write_key(key: &str, out: &mut Vec<u8>) -> Result<()> {
    serde_json::to_writer(&mut *out, key).map_err(damaged)?;
    out.push(b':');
    Ok(())
}

fn write_scalar(value: &Value<'_>, out: &mut Vec<u8>) -> Result<()> {
    match value {
        Value::Null => out.write_all(b"null").map_err(damaged),
        Value::Infinite { is_negative: true } => out.write_all(b"-Infinity").map_err(damaged),
        Value::Infinite { .. } => out.write_all(b"Infinity").map_err(damaged),
        Value::Text(text) => serde_json::to_writer(out, text).map_err(damaged),
        Value::Number(number) if value.to_integer().is_none() => {
            serde_json::to_writer(out, number).map_err(damaged)
        }
        other => out.write_all(other.to_text().as_bytes()).map_err(damaged),
    }
}

impl Shape {
    fn when_present(&self) -> &Shape {
        match self {
            Shape::Optional(_, inner) => inner,
            other => other,
        }
    }

    fn write(&self, leaves: &mut [Leaf], out: &mut Vec<u8>) -> Result<()> {
        let Some(first) = leaves.first_mut() else {
            return write_scalar(&Value::Null, out);
        };
        match self {
            Shape::Scalar => write_scalar(&first.take()?, out),
            Shape::Object(fields) => write_object(fields.iter(), leaves, out),
            Shape::Optional(level, _) if first.definition() < *level => {
                skip(leaves)?;
                write_scalar(&Value::Null, out)
            }
            Shape::Optional(_, inner) => inner.write(leaves, out),
            Shape::List(level, element) => {
                write_repeated(*level, *b"[]", leaves, out, |own, out| element.write(own, out))
            }
            Shape::Map(level, value) => write_repeated(*level, *b"{}", leaves, out, |own, out| {
                let (key, rest) = own.split_at_mut(1);
                write_key(&key[0].take()?.to_text(), out)?;
                value.write(rest, out)
            }),
        }
    }
}

/// `leaves` is not empty.
fn write_repeated(
    level: Level,
    [open, close]: [u8; 2],
    leaves: &mut [Leaf],
    out: &mut Vec<u8>,
    write_one: impl Fn(&mut [Leaf], &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    out.push(open);
    if leaves[0].definition() < level.definition {
        skip(leaves)?;
    } else {
        write_one(leaves, out)?;
        while leaves[0].repetition() == level.repetition {
            out.push(b',');
            write_one(leaves, out)?;
        }
    }
    out.push(close);
    Ok(())
}

/// A null or an empty list is one entry in each leaf below it.
fn skip(leaves: &mut [Leaf]) -> Result<()> {
    leaves.iter_mut().try_for_each(|leaf| leaf.take().map(drop))
}
