//! An upper bound on what an expression costs. The engine has no clock, so it must know before it starts.

use std::collections::BTreeSet;

use cel::{
    IdedExpr,
    common::ast::{Expr, operators},
};

use model::document::Field;

use super::expression::{VARIABLE, all, children, values_in};

/// Of compiling and running a regular expression, and of looking through a text.
const OF_A_MATCH: f64 = 200.0;

/// The names in scope, innermost last, each with every value of the object that it may stand for. None if that is not known.
type Scope<'a> = Vec<(&'a str, Option<Vec<Field<'a>>>)>;

/// In steps of about one operator each. A list counts with its length in `object`, or else with `longest` entries.
pub(super) fn of<'a>(expression: &'a IdedExpr, object: Option<Field<'a>>, longest: usize) -> f64 {
    // A loop's variable may hold a list that the expression itself spells out.
    let longest = all(expression)
        .filter_map(literal_length)
        .chain([longest])
        .max()
        .unwrap_or(0) as f64
        * joining(expression);
    // Each loop that builds values can multiply their size for all that follow it.
    let growth: f64 = all(expression)
        .filter_map(|node| {
            if let Expr::Comprehension(looping) = &node.expr {
                Some(builders(&looping.loop_step))
            } else {
                None
            }
        })
        .product();
    let mut scope = vec![(VARIABLE, object.map(|object| vec![object]))];
    steps(expression, &mut scope, longest) * growth
}

/// How much longer than any list of the object a loop's variable may be. Each `+` in what is looped over can double it.
fn joining(expression: &IdedExpr) -> f64 {
    let ranges = all(expression).filter_map(|node| {
        if let Expr::Comprehension(looping) = &node.expr {
            Some(&looping.iter_range)
        } else {
            None
        }
    });
    // That of `map` and `filter` adds one entry to their result.
    let is_result =
        |part: &IdedExpr| matches!(&part.expr, Expr::Ident(name) if name.starts_with('@'));
    let joins = |node: &&IdedExpr| matches!(&node.expr, Expr::Call(call) if call.func_name == operators::ADD && !call.args.first().is_some_and(is_result));
    let joins: BTreeSet<u64> = ranges
        .flat_map(all)
        .filter(joins)
        .map(|node| node.id)
        .collect();
    2_f64.powi(joins.len() as i32)
}

fn literal_length(node: &IdedExpr) -> Option<usize> {
    match &node.expr {
        Expr::List(list) => Some(list.elements.len()),
        Expr::Map(map) => Some(map.entries.len()),
        _ => None,
    }
}

fn builders(step: &IdedExpr) -> f64 {
    let added = |node: &IdedExpr| match &node.expr {
        Expr::Call(call) => usize::from(call.func_name == operators::ADD),
        _ => literal_length(node).unwrap_or(0).saturating_sub(1),
    };
    1.0 + all(step).map(added).sum::<usize>() as f64
}

fn steps<'a>(node: &'a IdedExpr, scope: &mut Scope<'a>, longest: f64) -> f64 {
    let own = match &node.expr {
        Expr::Comprehension(looping) => {
            let range = &looping.iter_range;
            let (before, turns) = (steps(range, scope, longest), length(range, scope, longest));
            let items =
                values(range, scope).map(|lists| lists.into_iter().flat_map(values_in).collect());
            scope.push((&looping.iter_var, items));
            let each = steps(&looping.loop_cond, scope, longest)
                + steps(&looping.loop_step, scope, longest);
            scope.pop();
            return before + turns * each + 2.0;
        }
        Expr::Call(call) if call.func_name == "matches" => OF_A_MATCH,
        Expr::Call(call) if call.func_name == operators::IN => call
            .args
            .last()
            .map_or(1.0, |list| length(list, scope, longest)),
        _ => 1.0,
    };
    own + children(node)
        .into_iter()
        .map(|child| steps(child, scope, longest))
        .sum::<f64>()
}

/// Every value that a path such as `container.env` may have. None for any other expression.
fn values<'a>(node: &'a IdedExpr, scope: &Scope<'a>) -> Option<Vec<Field<'a>>> {
    match &node.expr {
        Expr::Ident(name) => scope.iter().rfind(|(own, _)| own == name)?.1.clone(),
        Expr::Select(select) => {
            let holders = values(&select.operand, scope)?;
            Some(
                holders
                    .into_iter()
                    .map(|holder| holder.get(&select.field))
                    .collect(),
            )
        }
        _ => None,
    }
}

fn length<'a>(node: &'a IdedExpr, scope: &Scope<'a>, longest: f64) -> f64 {
    if let Some(lists) = values(node, scope) {
        return lists
            .into_iter()
            .map(|list| values_in(list).len())
            .max()
            .unwrap_or(0) as f64;
    }
    match &node.expr {
        Expr::Comprehension(looping) => length(&looping.iter_range, scope, longest),
        Expr::Call(call) => call
            .target
            .as_deref()
            .into_iter()
            .chain(&call.args)
            .map(|part| length(part, scope, longest))
            .sum::<f64>()
            .max(longest),
        Expr::Literal(_) => 0.0,
        _ => literal_length(node).map_or(longest, |length| length as f64),
    }
}
