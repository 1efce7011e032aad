//! Compiles the shaders into one pipeline for each material.

use miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Equation, Pipeline, PipelineParams,
    RenderingBackend, ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc, UniformType,
    VertexAttribute, VertexFormat,
};

pub(super) struct Pipelines {
    pub(super) shape: Pipeline,
    pub(super) sprite: Pipeline,
    pub(super) text: Pipeline,
    pub(super) grade: Pipeline,
}

impl Pipelines {
    pub(super) fn new(context: &mut dyn RenderingBackend) -> Pipelines {
        Pipelines {
            shape: create_pipeline(context, include_str!("shape.glsl")),
            sprite: create_pipeline(context, include_str!("sprite.glsl")),
            text: create_pipeline(context, include_str!("text.glsl")),
            grade: create_pipeline(context, include_str!("grade.glsl")),
        }
    }
}

/// Creates a pipeline that blends with premultiplied alpha. `material_source` is the part of the
/// fragment shader that follows `common.glsl`.
fn create_pipeline(context: &mut dyn RenderingBackend, material_source: &str) -> Pipeline {
    let fragment = [include_str!("common.glsl"), material_source].concat();
    let source = ShaderSource::Glsl { vertex: include_str!("vertex.glsl"), fragment: &fragment };
    let uniforms = vec![
        UniformDesc::new("window_size", UniformType::Float2),
        UniformDesc::new("page_size", UniformType::Float2),
    ];
    let meta = ShaderMeta {
        images: vec!["image".into(), "lookup_table".into()],
        uniforms: UniformBlockLayout { uniforms },
    };
    let shader = context
        .new_shader(source, meta)
        .unwrap_or_else(|error| panic!("the graphics driver refused a shader: {error}"));

    // The attributes must be in the order of the fields of `Vertex`.
    let attributes = [
        VertexAttribute::new("position", VertexFormat::Float2),
        VertexAttribute::new("uv", VertexFormat::Float2),
        VertexAttribute::new("color", VertexFormat::Byte4),
        VertexAttribute::new("overlay", VertexFormat::Byte4),
        VertexAttribute::new("params", VertexFormat::Float3),
    ];
    let destination_factor = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, destination_factor));
    let params = PipelineParams { color_blend, ..PipelineParams::default() };
    context.new_pipeline(&[BufferLayout::default()], &attributes, shader, params)
}
