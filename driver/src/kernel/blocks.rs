//! The fragment kernel's loop over triangles, for those that are large enough to fill a group.

use std::array::from_fn;

use lanepipe_ir::{Bool, I32};
use lanepipe_runtime::heartbeat;

use super::fragment::{FragmentJob, FragmentKernel};
use super::pixels::Address;
use super::triangle::{LaneTriangle, Setup};
use crate::planes::PITCH;
use crate::window::SAMPLE_BITS;

pub(crate) fn shade_triangles(kernel: FragmentKernel) {
    let count = kernel.job.at(FragmentJob::count()).load();
    // Loads may run ahead of the loop's test.
    kernel.b.count(0, count, 1, |index| rasterize(kernel, kernel.triangle(index.min(count - 1))));
}

/// Visits the triangle's bounds in groups that start on a quad, in a column that is a multiple of their width. A row
/// that one triangle stores is then the very row that the next one loads, which the CPU can forward.
fn rasterize<'b>(kernel: FragmentKernel<'_, 'b>, triangle: LaneTriangle<'b>) {
    let (b, setup) = (kernel.b, triangle.setup);
    let [left, bottom, right, top] = from_fn(|side| setup.at(Setup::bounds()).index(side as i32).load());
    let edges: [[I32; 4]; 3] =
        from_fn(|i| from_fn(|j| setup.at(Setup::edges()).index(i as i32).index(j as i32).load()));
    let (width, height, thresholds) = (b.group_width(), b.group_height(), thresholds(kernel, edges));
    // What each edge function must exceed at a group's first pixel for all its samples to be covered.
    let for_all: [_; 3] = from_fn(|edge| {
        let ([_, per_x, per_y, _], highest) = (edges[edge], thresholds.iter().map(|own| own[edge]).reduce(I32::max));
        highest.expect("there is a sample") - per_x.min(0) * (width - 1) - per_y.min(0) * (height - 1)
    });
    // Small blocks are whole too seldom for the branch to be foreseen.
    let may_be_whole = width.gt(4) & b.bool(!kernel.options.masks_samples);

    b.count(bottom & !1, top + 1, height, |row| {
        b.count(left & -width, right + 1, width, |column| {
            heartbeat(b);
            let at_first = edges.map(|[at_origin, per_x, per_y, _]| at_origin + per_y * row + per_x * column);
            let in_bounds = |[x, y]: [I32<'b>; 2], [last_x, last_y]: [I32<'b>; 2]| {
                (y - bottom) | (top - last_y) | ((x - left) | (right - last_x))
            };
            let is_within = in_bounds([column, row], [column + (width - 1), row + (height - 1)]).gt(-1);
            let is_whole =
                (0..3).fold(may_be_whole & is_within, |so_far, edge| so_far & at_first[edge].gt(for_all[edge]));

            let position = [column + b.lane_x(), row + b.lane_y()];
            let each_sample = || {
                let at_centre =
                    from_fn(|edge| at_first[edge] + (edges[edge][1] * b.lane_x() + edges[edge][2] * b.lane_y()));
                covered(at_centre, in_bounds(position, position), &thresholds)
            };
            let covered = b.if_else(is_whole, || vec![b.bool(true); thresholds.len()], each_sample);
            let group = kernel.group(triangle, Address::Block(row * PITCH as i32 + column), position);
            let (is_kept, any) = (group.keep(b.bool(true)), covered.iter().fold(b.bool(false), |any, &one| any | one));
            let is_worth_testing = if covered.len() > 1 { (any & is_kept).in_group() } else { b.bool(true) };
            b.when(is_worth_testing, || group.shade(|sample| covered[sample as usize] & is_kept));
        });
    });
}

/// Whether each sample is covered, in pixels with these edge functions. `in_bounds` is negative for those to leave out.
fn covered<'b>([a, b, c]: [I32<'b>; 3], in_bounds: I32<'b>, thresholds: &[[I32<'b>; 3]]) -> Vec<Bool<'b>> {
    if thresholds.len() == 1 {
        return vec![(in_bounds | a | b | c).gt(-1)];
    }
    let a = in_bounds.gt(-1).select(a, i32::MIN);
    thresholds.iter().map(|own| a.gt(own[0]) & b.gt(own[1]) & c.gt(own[2])).collect()
}

/// For each sample, what each edge function must exceed at the pixel's centre for that sample to be covered.
fn thresholds<'b>(kernel: FragmentKernel<'_, 'b>, edges: [[I32<'b>; 4]; 3]) -> Vec<[I32<'b>; 3]> {
    let of_sample = |(sample, [x, y]): (i32, [i32; 2])| {
        let [first, second, third] =
            edges.map(|[_, per_x, per_y, fraction]| !((fraction + per_x * x + per_y * y) >> SAMPLE_BITS));
        let is_masked = (kernel.sample_mask() & (1 << sample)).eq(0);
        [is_masked.select(kernel.b.i32(i32::MAX), first), second, third]
    };
    (0..).zip(kernel.options.sample_offsets()).map(of_sample).collect()
}
