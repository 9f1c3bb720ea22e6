//! Blits, and reading into the caller's buffer.

use lanepipe::raster::{Blit, Rect};
use lanepipe::{Filter, Region};
use proptest::array::uniform2;
use proptest::prelude::*;

use super::*;

fn bytes([width, height]: [u32; 2], format: Format, bytes: &[u8]) -> Texture {
    Texture::from_bytes(Shape::D2(width, height), format, bytes).unwrap()
}

fn onto(blit: Blit, mut target: Texture) -> Vec<u8> {
    blit.run(&DEVICE, Target::new(&mut target)).unwrap();
    target.read(0).unwrap()
}

#[test]
fn a_blit_moves_flips_and_scales() {
    let (source, blank) = (bytes([2, 2], Format::R8, &[0, 40, 80, 120]), |size| texture(size, Format::R8));
    let blit = Blit::new(&source);
    assert_eq!(onto(blit.flip_x(), blank([2, 2])), [40, 0, 120, 80]);
    assert_eq!(onto(blit.flip_x().flip_y(), blank([2, 2])), [120, 80, 40, 0]);
    assert_eq!(onto(blit.filter(Filter::Linear), blank([1, 1])), [60]);

    let top = blit.source(Rect { x: 0, y: 1, width: 2, height: 1 });
    assert_eq!(onto(top, blank([4, 1])), [80, 80, 120, 120]);
    assert_eq!(onto(top.filter(Filter::Linear), blank([4, 1])), [80, 90, 110, 120]);
    let overhanging = top.destination(Rect { x: 2, y: 0, width: 2, height: 1 });
    assert_eq!(onto(overhanging, bytes([3, 1], Format::R8, &[7; 3])), [7, 7, 80]);
}

#[test]
fn a_blit_converts_what_both_formats_have() {
    let color = bytes([1, 1], Format::Rg8, &[51, 255]);
    assert_eq!(onto(Blit::new(&color), texture([1, 1], Format::R32F)), 0.2f32.to_le_bytes());
    assert_eq!(onto(Blit::new(&color), texture([1, 1], Format::Rgba8)), [51, 255, 0, 255]);

    let integers = bytes([2, 1], Format::R8Ui, &[1, 9]);
    assert_eq!(onto(Blit::new(&integers).filter(Filter::Linear), texture([4, 1], Format::R8Ui)), [1, 1, 9, 9]);

    let (far, both) =
        (bytes([1, 1], Format::Depth16, &[255; 2]), bytes([1, 1], Format::Depth24Stencil8, &[0, 0, 0, 5]));
    assert_eq!(onto(Blit::new(&far), both.clone()), [255, 255, 255, 5]);
    assert_eq!(onto(Blit::new(&both), texture([1, 1], Format::Stencil8)), [5]);
}

#[test]
fn a_clone_lets_a_blit_go_between_levels_and_layers_of_one_texture() {
    let mut array = Texture::with_levels(Shape::D2Array(2, 1, 2), Format::R8, 2).unwrap();
    array.write(1, &[3, 4]).unwrap();
    let before = array.clone();
    Blit::new(&before).level(1).layer(1).run(&DEVICE, Target::new(&mut array).layer(0)).unwrap();
    assert_eq!([array.read(0).unwrap(), before.read(0).unwrap()], [[4, 4, 0, 0], [0; 4]]);
}

#[test]
fn a_large_blit_is_the_same_on_any_number_of_threads() {
    let rows: Vec<Vec<_>> = (0..600).map(|y| (0..600).map(|x| (7 * x + y) as u8).collect()).collect();
    let (source, flipped) = (bytes([600; 2], Format::R8, &rows.concat()), rows.iter().rev().flatten());
    for threads in [3, 8, 32] {
        let mut target = texture([600; 2], Format::R8);
        Blit::new(&source).flip_y().run(&device(Backend::Cranelift, threads, None), Target::new(&mut target)).unwrap();
        assert!(target.read(0).unwrap().iter().eq(flipped.clone()));
    }
}

#[test]
fn unfit_blits_are_refused() {
    let refusal = |blit: Blit, mut target| blit.run(&DEVICE, Target::new(&mut target)).unwrap_err().to_string();
    let one = |format| texture([1, 1], format);
    use Format::*;
    for (from, to) in [(R8, R8Ui), (R8I, R8Ui), (R32F, Depth32F), (Stencil8, R8Ui), (Depth16, Stencil8)] {
        assert_eq!(refusal(Blit::new(&one(from)), one(to)), format!("a blit cannot convert {from:?} to {to:?}"));
    }
    assert!(refusal(Blit::new(&one(R8)).level(1), one(R8)).contains("no level 1"));
    assert!(refusal(Blit::new(&one(R8)).layer(1), one(R8)).contains("do not fit"));
    let endless = Rect { x: 1, y: 0, width: u32::MAX, height: 1 };
    assert!(refusal(Blit::new(&one(R8)).source(endless), one(R8)).contains("ends past"));
    let [four, eight] = [4, 8].map(|samples| Texture::multisampled(Shape::D2(1, 1), R8, samples).unwrap());
    assert!(refusal(Blit::new(&four), eight).contains("4 samples into 8"));
}

#[test]
fn wild_rectangles_change_nothing_outside_the_destination() {
    let rect = || {
        let (start, side) = (prop_oneof![4 => -4..8, 1 => any::<i32>()], prop_oneof![4 => 0u32..9, 1 => any::<u32>()]);
        (uniform2(start), uniform2(side)).prop_map(|([x, y], [width, height])| Rect { x, y, width, height })
    };
    let white = bytes([5, 5], Format::R8, &[255; 25]);
    for_all(500, (rect(), rect(), any::<bool>()), |(source, to, is_plain)| {
        let blit = Blit::new(&white).source(source).destination(to);
        let blit = if is_plain { blit } else { blit.flip_x().filter(Filter::Linear) };
        let mut target = texture([6, 6], Format::R8);
        let has_run = blit.run(&DEVICE, Target::new(&mut target)).is_ok();
        let within = |at: i64, start: i32, side: u32| (0..i64::from(side)).contains(&(at - i64::from(start)));
        for (at, pixel) in (0..).zip(target.read(0).unwrap()) {
            let may_change = has_run && within(at % 6, to.x, to.width) && within(at / 6, to.y, to.height);
            prop_assert!(pixel == 0 || (pixel == 255 && may_change));
        }
        Ok(())
    });
}

#[test]
fn reading_fills_the_callers_buffer_or_leaves_it_alone() {
    let texels: Vec<_> = (0..12).collect();
    let (source, mut buffer) = (bytes([2, 2], Format::Rgb8, &texels), [99; 12]);
    assert!(source.read_into(0, &mut buffer[..11]).unwrap_err().to_string().contains("length 12, not 11"));
    assert!(source.read_into(1, &mut buffer).is_err());
    assert_eq!(buffer, [99; 12]);
    source.read_region_into(Region::new(0, [1, 0, 0], [1, 2, 1]), &mut buffer[..6]).unwrap();
    assert_eq!(buffer[..7], [3, 4, 5, 9, 10, 11, 99]);
    source.read_into(0, &mut buffer).unwrap();
    assert_eq!(buffer[..], texels);
}
