//! Shadertoy's two JSON forms: what its API gives, and what its editor exports.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{Input, Media, MediaKind, Pass, Project, Sampling};
use crate::{Diagnostic, Error, Location, Result, Source, Wrap};

/// The id of each buffer, in the API's form and in the exported one.
const BUFFER_IDS: [(usize, &str); 4] = [(257, "4dXGR8"), (258, "XsXGR8"), (259, "4sXGR8"), (260, "XdfGR8")];

#[derive(Deserialize)]
struct RenderPass {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    name: String,
    code: String,
    #[serde(default)]
    inputs: Vec<Channel>,
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Output {
    id: Value,
}

#[derive(Deserialize)]
struct Channel {
    channel: Value,
    #[serde(default)]
    id: Value,
    ctype: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    src: Option<String>,
    filepath: Option<String>,
    #[serde(default)]
    sampler: ChannelSampler,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChannelSampler {
    filter: String,
    wrap: String,
    vflip: Value,
    srgb: Value,
}

pub fn read(json: &Source) -> Result<Project> {
    let invalid = |why: String| Error::Invalid(format!("{} is not a Shadertoy project: {why}", json.name()));
    let document = serde_json::from_str(json.text()).map_err(|error| syntax_error(json, &error))?;
    let passes = Vec::<RenderPass>::deserialize(render_passes(&document).map_err(invalid)?);
    let passes = passes.map_err(|error| invalid(error.to_string()))?;

    let mut reader = Reader { json, project: Project::empty(), placed: Vec::new() };
    // Buffers that say which they are take their places first.
    let (known, others): (Vec<_>, Vec<_>) = passes.iter().partition(|pass| stated_buffer(pass).is_some());
    known.into_iter().chain(others).try_for_each(|pass| reader.place(pass)).map_err(invalid)?;
    if reader.project.sources[Pass::Image as usize].is_none() {
        return Err(invalid("it has no image pass".into()));
    }
    for (pass, written) in reader.placed.clone() {
        for channel in &written.inputs {
            let no_number =
                || invalid(format!("an input of {} has the `channel` {}, not 0 to 3", pass.name(), channel.channel));
            let number = whole_number(&channel.channel).ok_or_else(no_number)?;
            let input = reader.input(pass, number, channel);
            reader.project.connect(pass, number, input).map_err(|error| invalid(error.to_string()))?;
        }
    }
    Ok(reader.project)
}

fn syntax_error(json: &Source, error: &serde_json::Error) -> Error {
    let line = json.text().lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let location =
        Location::new(json.name(), error.line() as u32, line, error.column().saturating_sub(1)..error.column());
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    Error::Compile(vec![Diagnostic::error(format!("malformed JSON: {cause}")).at(Some(location))])
}

/// Looks through whatever the shader is wrapped in.
fn render_passes(document: &Value) -> Result<&Value, String> {
    if let Some(list) = document.as_array() {
        let [only] = &list[..] else { return Err(format!("it lists {} shaders, not one", list.len())) };
        return render_passes(only);
    }
    match document.get("Shader").or(document.get("shaders")) {
        Some(inner) => render_passes(inner),
        None => document.get("renderpass").ok_or_else(|| match document.get("Error") {
            Some(error) => format!("it holds the error {error}"),
            None => "it has no `renderpass`".into(),
        }),
    }
}

fn buffer_of_id(id: &Value) -> Option<Pass> {
    let position = BUFFER_IDS.iter().position(|&(api, export)| whole_number(id) == Some(api) || *id == export);
    Some(Pass::BUFFERS[position?])
}

/// The buffer that a pass says it is, by its output or by a name such as `Buf A`.
fn stated_buffer(pass: &RenderPass) -> Option<Pass> {
    let by_name = || Some(Pass::BUFFERS[[" A", " B", " C", " D"].iter().position(|end| pass.name.ends_with(end))?]);
    pass.outputs.iter().find_map(|output| buffer_of_id(&output.id)).or_else(by_name)
}

/// Tools that rewrite JSON also spell 2 as `2.0` or `"2"`.
fn whole_number(value: &Value) -> Option<usize> {
    let number: f64 = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    Some(number as usize).filter(|&whole| whole as f64 == number)
}

fn truth(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.parse().ok())
}

struct Reader<'a> {
    json: &'a Source,
    project: Project,
    placed: Vec<(Pass, &'a RenderPass)>,
}

impl<'a> Reader<'a> {
    fn warning(&self, message: String) -> Diagnostic {
        Diagnostic::warning(format!("{}: {message}", self.json.name()))
    }

    fn place(&mut self, written: &'a RenderPass) -> Result<(), String> {
        let source = |name| self.json.sibling(format!("{}[{name}]", self.json.name()), &written.code);
        let is_free = |pass: &Pass| self.project.sources[*pass as usize].is_none();
        let pass = match &*written.kind {
            "image" => Pass::Image,
            "buffer" => {
                let first_free = || Pass::BUFFERS.iter().copied().find(is_free);
                stated_buffer(written).or_else(first_free).ok_or("it has more than four buffers")?
            }
            "common" if self.project.common.is_some() => return Err("it has Common twice".into()),
            "common" => {
                self.project.set_common(source("Common"));
                return Ok(());
            }
            other => {
                self.project.warnings.push(self.warning(format!("the {other:?} pass is not run")));
                return Ok(());
            }
        };
        if !is_free(&pass) {
            return Err(format!("it has {} twice", pass.name()));
        }
        self.project.set_source(pass, source(pass.name()));
        self.placed.push((pass, written));
        Ok(())
    }

    fn input(&self, pass: Pass, number: usize, channel: &Channel) -> Input {
        let written_kind = channel.ctype.as_deref().or(channel.kind.as_deref()).unwrap_or("texture");
        let written_path = channel.src.as_deref().or(channel.filepath.as_deref()).unwrap_or_default();
        let kind = match written_kind {
            "cubemap" => MediaKind::Cube,
            "volume" => MediaKind::Volume,
            "video" => MediaKind::Video,
            _ => MediaKind::Picture,
        };
        let found = match written_kind {
            "buffer" => self.buffer(&channel.id).map(Input::buffer).ok_or("its buffer has no pass".to_owned()),
            "texture" | "cubemap" | "volume" | "video" => match self.find(written_path) {
                Some(path) => {
                    let default = Media::new(path, kind);
                    let [flip, srgb] = [&channel.sampler.vflip, &channel.sampler.srgb].map(truth);
                    Ok(Input::media(Media { flip: flip.unwrap_or(default.flip), srgb: srgb == Some(true), ..default }))
                }
                None => Err(format!("{written_path:?} is not beside the project")),
            },
            other => Err(format!("{other:?} cannot be had")),
        };
        let input = found.unwrap_or_else(|why| {
            Input::zeros(kind, self.warning(format!("iChannel{number} of {} is zeros: {why}", pass.name())))
        });
        let input = match &*channel.sampler.filter {
            "nearest" => input.with_sampling(Sampling::Nearest),
            "linear" => input.with_sampling(Sampling::Linear),
            "mipmap" => input.with_sampling(Sampling::Mipmap),
            _ => input,
        };
        match &*channel.sampler.wrap {
            "repeat" => input.with_wrap(Wrap::Repeat),
            "clamp" => input.with_wrap(Wrap::Clamp),
            "mirror" => input.with_wrap(Wrap::Mirror),
            _ => input,
        }
    }

    fn buffer(&self, id: &Value) -> Option<Pass> {
        let mut buffers = self.placed.iter().filter(|(pass, _)| *pass != Pass::Image);
        let by_output = buffers.clone().find(|(_, written)| written.outputs.iter().any(|output| output.id == *id));
        by_output.or_else(|| buffers.find(|(pass, _)| Some(*pass) == buffer_of_id(id))).map(|&(pass, _)| pass)
    }

    /// `/media/a/x.png` is `media/a/x.png`, `a/x.png` or `x.png` beside the project, and never outside its folder.
    fn find(&self, written: &str) -> Option<PathBuf> {
        let folder = self.json.path().and_then(Path::parent)?;
        let is_name = |part: &&str| Path::new(part).file_name().is_some_and(|name| name == *part);
        let names: Vec<_> = written.rsplit(['/', '\\']).filter(is_name).take(8).collect();
        let path = |count| names[..count].iter().rev().fold(folder.to_owned(), |path, name| path.join(name));
        (1..=names.len()).rev().map(path).find(|path| path.is_file())
    }
}
