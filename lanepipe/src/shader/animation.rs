//! Uniforms that change with time, and those that nothing gives a value.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Shader;
use super::step::Step;
use crate::dialect::{has_default, is_wrapper};
use crate::uniforms::components;
use crate::{Dialect, Error, Frame, Result, Shape, Value};

/// A key this soon after a frame is the frame's own. Their times were only rounded differently.
const ROUNDING: f64 = 1e-9;

/// What hosts provide, and is zero here on purpose.
const IDLE: [&str; 4] = ["iMouse", "u_mouse", "mouse", "iChannelResolution"];

/// The values of one uniform.
#[derive(Clone)]
pub(super) struct Animation {
    pub name: String,
    /// Seconds and components, in the order of time. There is at least one.
    keys: Arc<[(f64, Vec<f64>)]>,
    /// Whether there are values between those of the keys.
    is_smooth: bool,
}

impl Animation {
    pub fn at(&self, time: f64) -> Vec<f64> {
        let passed = self.keys.partition_point(|(key, _)| *key <= time + ROUNDING);
        let (start, from) = &self.keys[passed.saturating_sub(1)];
        match self.keys.get(passed) {
            Some((end, to)) if self.is_smooth && time > start + ROUNDING => {
                let share = (time - start) / (end - start);
                from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect()
            }
            _ => from.clone(),
        }
    }
}

impl Shader {
    /// Makes a uniform, or a part of one, follow keys: pairs of a [time](Frame::time) and a value, in order.
    ///
    /// Floats move in a straight line from key to key, and other types jump. Two keys at one time are a jump too. The
    /// first value holds before them all, and the last after. What is [`set`](Self::set) wins over this.
    pub fn animate(&mut self, name: &str, keys: impl IntoIterator<Item = (f64, impl Value)>) -> Result<()> {
        let keys: Arc<[_]> = keys.into_iter().map(|(time, value)| (time, components(value))).collect();
        let is_like_first = |(time, value): &(f64, Vec<f64>)| time.is_finite() && value.len() == keys[0].1.len();
        if keys.is_empty() || !keys.iter().all(is_like_first) || !keys.is_sorted_by_key(|&(time, _)| time) {
            return Err(Error::Invalid(format!("`{name}` needs keys in the order of time, with values of one length")));
        }
        let animate = |step: &mut Step| {
            let mut trial = step.uniforms.clone();
            keys.iter().try_for_each(|(_, value)| trial.set(name, value))?;
            step.animations.retain(|earlier| earlier.name != name);
            step.animations.push(Animation { name: name.into(), keys: keys.clone(), is_smooth: trial.is_float(name) });
            Ok(())
        };
        self.each_declaring(name, |step| step.has_value(name), animate)
    }

    /// The uniforms that the code reads, and that are zero only because nothing has given any part of them a value.
    pub fn unset_uniforms(&self) -> Vec<String> {
        self.steps().flat_map(unset_uniforms).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

fn unset_uniforms(step: &Step) -> Vec<String> {
    let fragment = &*step.fragment;
    let variable = |name: &str| name.split(['.', '[']).next().unwrap_or(name).to_owned();
    let mut given = BTreeSet::from(IDLE.map(String::from));
    given.extend(step.overrides.iter().map(|(name, _)| variable(name)));
    given.extend(step.animations.iter().map(|animation| variable(&animation.name)));
    let mut fill = |name: &str, _: &[f64]| _ = given.insert(variable(name));
    fragment.dialect.describe(&Frame::new(1, 1), &mut fill);
    let declared = fragment.reflection.samplers.iter().map(|sampler| &sampler.name);
    for sampler in declared.chain(step.slots.iter().map(|slot| &slot.name)) {
        fragment.dialect.describe_texture(sampler, Shape::D2(1, 1), &mut fill);
    }
    let starts_with_value = |name: &str| {
        fragment.unit.global(name).map(|id| &fragment.unit[id]).is_some_and(|declared| {
            let is_commented = fragment.dialect == Dialect::Transition && has_default(&fragment.sources, declared.span);
            declared.value.is_some() || is_commented || is_wrapper(&fragment.sources, declared.span)
        })
    };
    let read =
        fragment.reflection.uniforms.iter().filter(|uniform| uniform.used).map(|uniform| variable(&uniform.name));
    read.filter(|name| !name.starts_with("gl_") && !given.contains(name) && !starts_with_value(name)).collect()
}
