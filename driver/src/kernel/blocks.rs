//! The fragment kernel's loop over triangles, for those that are large enough to fill a group.

use std::array::from_fn;

use lanepipe_ir::I32;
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
    let first_column = left & -b.group_width();
    let at_first_group =
        edges.map(|[at_origin, per_x, per_y, _]| at_origin + per_x * (first_column + b.lane_x()) + per_y * b.lane_y());
    let thresholds = thresholds(kernel, edges);

    b.count(bottom & !1, top + 1, b.group_height(), |row| {
        let y = row + b.lane_y();
        let in_rows = (y - bottom) | (top - y);
        let distances: [_; 3] = from_fn(|edge| b.local(at_first_group[edge] + edges[edge][2] * row));
        b.count(first_column, right + 1, b.group_width(), |column| {
            let x = column + b.lane_x();
            let (in_bounds, at_centre) = (in_rows | (x - left) | (right - x), distances.map(|edge| edge.get()));
            for (distance, [_, per_x, ..]) in distances.into_iter().zip(edges) {
                distance.set(distance.get() + per_x * b.group_width());
            }
            heartbeat(b);
            let group = kernel.group(triangle, Address::Block(row * PITCH as i32 + column), [x, y]);
            if kernel.options.samples == 1 {
                let covered = group.keep((in_bounds | at_centre[0] | at_centre[1] | at_centre[2]).gt(-1));
                return group.shade(|_| covered);
            }
            let edges = [group.keep(in_bounds.gt(-1)).select(at_centre[0], i32::MIN), at_centre[1], at_centre[2]];
            let passes = |[a, b, c]: [I32<'b>; 3]| edges[0].gt(a) & edges[1].gt(b) & edges[2].gt(c);
            let lowest = from_fn(|edge| thresholds.iter().fold(b.i32(i32::MAX), |least, own| least.min(own[edge])));
            b.when(passes(lowest).in_group(), || group.shade(|sample| passes(thresholds[sample as usize])));
        });
    });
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
