mod rules;

use super::Dump;
use crate::preprocess::Options;
use crate::tree::{ShaderStage, Unit};
use crate::{Diagnostics, Sources, Strictness, check, hash_names, hashed_name, preprocess};

/// The dump of a fragment shader after `change`, or its first error.
fn dump_changed(text: &str, change: impl FnOnce(&mut Unit)) -> Result<String, String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::new(Strictness::Strict));
    let id = sources.add("test.frag", text);
    let source = preprocess(&mut sources, &[id], &Options::default(), &mut diagnostics);
    let mut unit = check(&source, ShaderStage::Fragment, true, &mut diagnostics);
    let warnings = diagnostics.as_slice();
    if diagnostics.has_errors() {
        return Err(warnings[0].message.clone());
    }
    change(&mut unit);
    Ok(Dump { name: "test.frag", unit: &unit, sources: &sources, extensions: &source.extensions, warnings }.to_string())
}

fn dump(text: &str) -> Result<String, String> {
    dump_changed(text, |_| {})
}

/// The lines that hold anything, without their locations.
fn nodes(dump: &str) -> Vec<&str> {
    let is_location = |word: &str| word.starts_with("0:");
    let lines =
        dump.lines().map(|line| line.split_once(' ').filter(|(word, _)| is_location(word)).unwrap_or(("", line)));
    lines.map(|(_, node)| node.trim()).filter(|node| !node.is_empty()).collect()
}

/// `tour.glslang` is what `glslangValidator -i -l` of glslang 12 prints for `tour.frag`.
#[test]
fn a_tour_of_the_language_dumps_as_glslang_does() {
    let squeezed = |dump| nodes(dump)[1..].iter().map(|node| node.replace(' ', "")).collect::<Vec<_>>();
    let ours = dump(include_str!("tour.frag")).unwrap();
    let (ours, theirs) = (squeezed(&ours), squeezed(include_str!("tour.glslang")));
    for (index, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        assert_eq!(ours, theirs, "node {index}");
    }
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn each_line_has_its_location_and_depth() {
    let tree = "\
Shader version: 130
0:? Sequence
0:3  Function Definition: main( (global void)
0:3    Function Parameters: 
2:8    Sequence
2:8      Negate value (temp float)
2:9        'x' (smooth in float)
0:?   Linker Objects
0:?     'x' (smooth in float)
";
    let warning = "WARNING: 0:2: varying deprecated in version 130; may be removed in future release";
    let dump = dump("#version 130\nvarying float x;\nvoid main() {\n#line 7 2\n-\nx; }").unwrap();
    assert_eq!(dump, format!("test.frag\n{warning}\n\n{tree}\n\nLinked fragment stage:\n\n\n{tree}"));
}

#[test]
fn a_long_chain_prints_in_linear_size() {
    let size = |terms| dump(&format!("uniform float x; void main() {{ x{}; }}", "+x".repeat(terms))).unwrap().len();
    assert!(size(8000) < 5 * size(2000));
}

#[test]
fn hashing_hides_every_name_of_the_user() {
    let source = "#version 150
        struct my_struct { float my_field; };
        uniform my_block { my_struct my_member; } my_instance;
        uniform float kept;
        float my_function(my_struct my_parameter) { float my_local = my_parameter.my_field; return my_local; }
        void main() { gl_FragDepth = my_function(my_instance.my_member) + gl_DepthRange.near + kept; }";
    let mut expected = dump(source).unwrap();
    for kind in ["struct", "field", "member", "instance", "function", "parameter", "local"] {
        let name = format!("my_{kind}");
        assert!(expected.contains(&name), "{name}");
        expected = expected.replace(&name, &hashed_name(&name));
    }
    let hashed = dump_changed(source, |unit| {
        hash_names(unit, |name| name == "kept");
        assert!(unit.blocks.values().map(|block| &block.name).eq([&hashed_name("my_block")]));
    });
    assert_eq!(hashed.unwrap(), expected);
}

#[test]
fn the_hash_is_fnv_1a() {
    assert_eq!(hashed_name("foobar"), "webgl_85944171f73967e8");
}
