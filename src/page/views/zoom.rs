//! Dragging over a range, and pinching, with any kind of pointer.

use std::{cell::RefCell, rc::Rc};

use web_sys::Element;
use yew::prelude::*;

/// A drag shorter than this share of the width is a click.
const LEAST_DRAG: f64 = 0.004;

/// Positions are fractions of the width, from 0 to 1.
pub(crate) enum Gesture {
    Drag {
        start: f64,
        end: f64,
        has_shift: bool,
    },
    /// Above 1 it zooms out.
    Pinch { factor: f64, middle: f64 },
}

pub(crate) struct Gestures {
    pub down: Callback<PointerEvent>,
    pub moved: Callback<PointerEvent>,
    pub up: Callback<PointerEvent>,
    pub cancel: Callback<PointerEvent>,
    /// Keeps the end of a drag from following the link under it.
    pub click: Callback<MouseEvent>,
    /// The stretch that is being dragged over, from left to right.
    pub band: Option<(f64, f64)>,
}

#[derive(Default)]
struct Pointers {
    /// For each pointer that is down: its id, where it began and where it is.
    down: Vec<(i32, f64, f64)>,
    has_dragged: bool,
}

/// How far along `track` the pointer is.
pub(crate) fn share(track: &NodeRef, event: &MouseEvent) -> f64 {
    let area = track
        .cast::<Element>()
        .map(|track| track.get_bounding_client_rect());
    area.map_or(0.0, |area| {
        (f64::from(event.client_x()) - area.left()) / area.width().max(1.0)
    })
}

#[hook]
pub fn use_gestures(track: &NodeRef, done: Callback<Gesture>) -> Gestures {
    let (pointers, redraw) = (use_mut_ref(Pointers::default), use_force_update());
    let on = |handle: fn(&mut Pointers, &PointerEvent, f64) -> Option<Gesture>| {
        let (pointers, track, done, redraw) = (
            pointers.clone(),
            track.clone(),
            done.clone(),
            redraw.clone(),
        );
        Callback::from(move |event: PointerEvent| {
            let was_down = !pointers.borrow().down.is_empty();
            let gesture = handle(&mut pointers.borrow_mut(), &event, share(&track, &event));
            if let Some(gesture) = gesture {
                done.emit(gesture);
            }
            if was_down {
                redraw.force_update();
            }
        })
    };
    let band = match pointers.borrow().down[..] {
        [(_, start, end)] if (end - start).abs() > LEAST_DRAG => {
            Some((start.min(end), start.max(end)))
        }
        _ => None,
    };
    Gestures {
        down: on(press),
        moved: on(slide),
        up: on(release),
        cancel: on(forget),
        click: swallowed(pointers.clone()),
        band,
    }
}

fn press(pointers: &mut Pointers, event: &PointerEvent, at: f64) -> Option<Gesture> {
    pointers.has_dragged = false;
    pointers
        .down
        .extend((event.button() == 0 && at >= 0.0).then_some((event.pointer_id(), at, at)));
    None
}

fn slide(pointers: &mut Pointers, event: &PointerEvent, at: f64) -> Option<Gesture> {
    pointers
        .down
        .iter_mut()
        .filter(|(id, ..)| *id == event.pointer_id())
        .for_each(|(.., now)| *now = at.clamp(0.0, 1.0));
    None
}

fn release(pointers: &mut Pointers, event: &PointerEvent, _: f64) -> Option<Gesture> {
    let gesture = match std::mem::take(&mut pointers.down)[..] {
        [(_, start, end)] if (end - start).abs() > LEAST_DRAG => Gesture::Drag {
            start,
            end,
            has_shift: event.shift_key(),
        },
        [(_, a, a_now), (_, b, b_now)] => Gesture::Pinch {
            factor: (a - b).abs().max(LEAST_DRAG) / (a_now - b_now).abs().max(LEAST_DRAG),
            middle: f64::midpoint(a, b),
        },
        _ => return None,
    };
    pointers.has_dragged = true;
    Some(gesture)
}

/// The browser has taken the touch for a scroll.
fn forget(pointers: &mut Pointers, _: &PointerEvent, _: f64) -> Option<Gesture> {
    pointers.down.clear();
    None
}

fn swallowed(pointers: Rc<RefCell<Pointers>>) -> Callback<MouseEvent> {
    Callback::from(move |event: MouseEvent| {
        if std::mem::take(&mut pointers.borrow_mut().has_dragged) {
            event.prevent_default();
        }
    })
}
