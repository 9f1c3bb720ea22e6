//! Results that must be exact, special values, and the functions of vectors.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use lanepipe_builtins::math;
use lanepipe_ir::{Builder, F32};

use crate::{Unary, calculator, scatter, value};

const INF: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;

#[track_caller]
fn assert_maps(function: Unary, cases: &[(f32, f32)]) {
    for b in [true, false].map(calculator) {
        for &(x, expected) in cases {
            let actual = value(function(b.f32(x)));
            assert!(actual == expected || actual.is_nan() && expected.is_nan(), "{x} gives {actual}, not {expected}");
        }
    }
}

#[test]
fn circular_functions_hit_their_landmarks() {
    assert_maps(math::sin, &[(0.0, 0.0), (FRAC_PI_2, 1.0), (-FRAC_PI_2, -1.0), (INF, NAN), (NAN, NAN)]);
    assert_maps(math::cos, &[(0.0, 1.0), (PI, -1.0), (INF, NAN), (NAN, NAN)]);
    assert_maps(math::asin, &[(0.0, 0.0), (1.0, FRAC_PI_2), (-1.0, -FRAC_PI_2), (1.01, NAN)]);
    assert_maps(math::acos, &[(1.0, 0.0), (0.0, FRAC_PI_2), (-1.0, PI), (-1.01, NAN)]);
    assert_maps(math::atan, &[(0.0, 0.0), (1.0, FRAC_PI_4), (INF, FRAC_PI_2), (-INF, -FRAC_PI_2), (NAN, NAN)]);
    assert_maps(|y| math::atan2(y, y.builder().f32(0.0)), &[(0.0, 0.0), (2.0, FRAC_PI_2), (-2.0, -FRAC_PI_2)]);
    assert_maps(|x| math::atan2(x.builder().f32(0.0), x), &[(3.0, 0.0), (-3.0, PI), (NAN, NAN)]);
}

#[test]
fn powers_of_two_are_exact() {
    for exponent in -126..128 {
        assert_maps(math::exp2, &[(exponent as f32, 2_f32.powi(exponent))]);
        assert_maps(math::log2, &[(2_f32.powi(exponent), exponent as f32)]);
    }
}

#[test]
fn exponentials_saturate() {
    assert_maps(math::exp2, &[(128.0, INF), (1e30, INF), (INF, INF), (-127.0, 0.0), (-INF, 0.0), (NAN, NAN)]);
    assert_maps(math::exp, &[(0.0, 1.0), (89.0, INF), (-200.0, 0.0)]);
    assert_maps(math::log2, &[(0.0, -INF), (-0.0, -INF), (1e-40, -INF), (INF, INF), (-1.0, NAN), (NAN, NAN)]);
    assert_maps(math::tanh, &[(0.0, 0.0), (10.0, 1.0), (1e30, 1.0), (-INF, -1.0), (NAN, NAN)]);
    assert_maps(math::sinh, &[(0.0, 0.0), (100.0, INF), (-INF, -INF)]);
    assert_maps(math::cosh, &[(0.0, 1.0), (-100.0, INF)]);
    assert_maps(math::acosh, &[(1.0, 0.0), (0.5, NAN), (-3.0, NAN)]);
    assert_maps(math::atanh, &[(1.0, INF), (-1.0, -INF), (1.5, NAN)]);
}

#[test]
fn pow_has_a_result_where_glsl_has_none() {
    assert_maps(|x| math::pow(x, x.builder().f32(2.2)), &[(0.0, 0.0), (1.0, 1.0), (-1.0, NAN), (INF, INF), (NAN, NAN)]);
    assert_maps(|x| math::pow(x, x.builder().f32(0.0)), &[(0.0, 0.0), (7.0, 1.0)]);
    assert_maps(|x| math::pow_constant(x, 3.0), &[(-2.0, -8.0), (0.0, 0.0)]);
    assert_maps(|x| math::pow_constant(x, 5.0), &[(-2.0, NAN), (2.0, 32.0)]);
    assert_maps(|x| math::pow_constant(x, 1.5), &[(-4.0, NAN), (4.0, 8.0)]);
}

#[test]
fn common_functions() {
    assert_maps(math::sign, &[(-3.0, -1.0), (0.0, 0.0), (INF, 1.0), (NAN, 0.0)]);
    assert_maps(math::fract, &[(2.25, 0.25), (-2.25, 0.75), (1e20, 0.0)]);
    assert_maps(|x| math::modf(x).0, &[(-2.25, -0.25), (INF, 0.0)]);
    assert_maps(|x| math::modulo(x, x.builder().f32(41.0)), &[(41.0, 0.0), (82.0, 0.0), (-1.0, 40.0)]);
    assert_maps(|x| math::modulo(x, x.builder().f32(-4.0)), &[(5.0, -3.0), (-5.0, -1.0)]);
    assert_maps(|x| math::step(x.builder().f32(1.0), x), &[(0.5, 0.0), (1.0, 1.0)]);
    assert_maps(|a| math::mix(a.builder().f32(1e20), a.builder().f32(0.1), a), &[(0.0, 1e20), (1.0, 0.1)]);
    assert_maps(|x| math::smoothstep(x.builder().f32(41.0), x.builder().f32(0.0), x), &[(0.0, 1.0), (50.0, 0.0)]);
}

#[test]
fn unsigned_conversions_match_rusts() {
    for b in [true, false].map(calculator) {
        for word in (0..2000).map(|index| (scatter(index)[0] * 32.0).exp2() as u32).chain([0, 1 << 31, !0xff]) {
            assert_eq!(value(b.u32(word).unsigned_to_f32()), word as f32);
            assert_eq!(math::float_to_uint(b.f32(word as f32)).constant(), Some((word as f32 as u32).cast_signed()));
        }
    }
}

#[test]
fn pairs_pack_and_unpack() {
    for b in [true, false].map(calculator) {
        let pair = |x, y| [b.f32(x), b.f32(y)];
        assert_eq!(math::pack_unorm_2x16(pair(2.0, 0.25)).constant(), Some(0x4000_ffff));
        assert_eq!(math::pack_snorm_2x16(pair(-3.0, 0.25)).constant(), Some(0x2000_8001));
        assert_eq!(math::pack_half_2x16(pair(-2.0, 1.0)).constant(), Some(0x3c00_c000));
        assert_eq!(math::unpack_unorm_2x16(b.u32(0x3333_ffff)).map(value), [1.0, 0.2]);
        assert_eq!(math::unpack_snorm_2x16(b.u32(0x7fff_8000)).map(value), [-1.0, 1.0]);
        assert_eq!(math::unpack_half_2x16(b.u32(0x3c00_c000)).map(value), [-2.0, 1.0]);
    }
}

fn vector<'b>(b: &'b Builder, parts: &[f32]) -> Vec<F32<'b>> {
    parts.iter().map(|&part| b.f32(part)).collect()
}

#[track_caller]
fn assert_near(actual: &[F32<'_>], expected: &[f32]) {
    let actual: Vec<_> = actual.iter().copied().map(value).collect();
    assert_eq!(actual.len(), expected.len());
    assert!(actual.iter().zip(expected).all(|(a, e)| (a - e).abs() < 1e-6), "{actual:?} is not {expected:?}");
}

#[test]
fn vectors() {
    for b in [true, false].map(calculator) {
        let [p, q, up, down] =
            [[2.0, 3.0, 6.0], [1.0, 1.0, 4.0], [0.0, 1.0, 0.0], [0.6, -0.8, 0.0]].map(|parts| vector(&b, &parts));
        assert_near(&[math::dot(&p, &q), math::length(&p), math::distance(&p, &q)], &[29.0, 7.0, 3.0]);
        assert_near(&math::normalize(&p), &[2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0]);
        assert_near(&math::cross(&p, &q), &[6.0, -2.0, -1.0]);
        assert_near(&math::face_forward(&p, &q, &up), &[-2.0, -3.0, -6.0]);
        assert_near(&math::reflect(&down, &up), &[0.6, 0.8, 0.0]);
        assert_near(&math::refract(&down, &up, b.f32(4.0 / 3.0)), &[0.8, -0.6, 0.0]);
        assert_near(&math::refract(&down, &up, b.f32(2.0)), &[0.0; 3]);
    }
}

#[test]
fn a_matrix_times_its_inverse_is_one() {
    let entries = [4.0, 1.0, -2.0, 3.0, 5.0, 1.0, 0.0, 2.0, 6.0, -1.0, 7.0, 2.0, 1.0, 1.0, -3.0, 8.0];
    for b in [true, false].map(calculator) {
        for (size, determinant) in [(2, 14.0), (3, 82.0), (4, 105.0)] {
            let matrix = vector(&b, &entries[..size * size]);
            assert_eq!(value(math::determinant(&matrix)), determinant);
            let inverse = math::inverse(&matrix);
            for (column, row) in (0..size * size).map(|index| (index / size, index % size)) {
                let across: Vec<_> = matrix[row..].iter().step_by(size).copied().collect();
                assert_near(&[math::dot(&across, &inverse[column * size..][..size])], &[f32::from(column == row)]);
            }
        }
    }
}
