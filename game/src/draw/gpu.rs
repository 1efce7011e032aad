//! Sending a canvas to the screen, in one draw call.

use miniquad::*;

use super::Canvas;
use super::canvas::Vertex;

const VERTEX_SHADER: &str = "#version 100
attribute vec2 position;
attribute vec4 color;
uniform vec2 size;
varying lowp vec4 tint;
void main() {
    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    tint = color / 255.0;
}";

const FRAGMENT_SHADER: &str = "#version 100
varying lowp vec4 tint;
void main() {
    gl_FragColor = tint;
}";

pub(crate) struct Gpu {
    context: Box<dyn RenderingBackend>,
    pipeline: Pipeline,
    bindings: Bindings,
    /// How many vertices the buffers hold, and how many indices.
    room: usize,
}

fn buffers(context: &mut dyn RenderingBackend, room: usize) -> Bindings {
    let mut buffer = |kind, source| context.new_buffer(kind, BufferUsage::Stream, source);
    Bindings {
        vertex_buffers: vec![buffer(BufferType::VertexBuffer, BufferSource::empty::<Vertex>(room))],
        index_buffer: buffer(BufferType::IndexBuffer, BufferSource::empty::<u32>(room)),
        images: Vec::new(),
    }
}

impl Gpu {
    /// The window must be open.
    pub(crate) fn new() -> Gpu {
        let mut context = window::new_rendering_backend();
        let source = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let uniforms =
            UniformBlockLayout { uniforms: vec![UniformDesc::new("size", UniformType::Float2)] };
        let shader = context.new_shader(source, ShaderMeta { images: Vec::new(), uniforms });
        let shader =
            shader.unwrap_or_else(|error| panic!("the graphics driver refused a shader: {error}"));

        let attributes = [
            VertexAttribute::new("position", VertexFormat::Float2),
            VertexAttribute::new("color", VertexFormat::Byte4),
        ];
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let params = PipelineParams {
            color_blend: Some(BlendState::new(
                Equation::Add,
                BlendFactor::Value(BlendValue::SourceAlpha),
                behind,
            )),
            alpha_blend: Some(BlendState::new(Equation::Add, BlendFactor::One, behind)),
            ..PipelineParams::default()
        };
        let pipeline =
            context.new_pipeline(&[BufferLayout::default()], &attributes, shader, params);
        let room = 1 << 16;
        Gpu { bindings: buffers(&mut *context, room), context, pipeline, room }
    }

    pub(crate) fn show(&mut self, canvas: &Canvas) {
        let Gpu { context, pipeline, bindings, room } = self;
        // Every vertex has an index, so the indices are the more.
        if canvas.indices.len() > *room {
            *room = canvas.indices.len().next_power_of_two();
            let old = std::mem::replace(bindings, buffers(&mut **context, *room));
            context.delete_buffer(old.vertex_buffers[0]);
            context.delete_buffer(old.index_buffer);
        }
        context.buffer_update(bindings.vertex_buffers[0], BufferSource::slice(&canvas.vertices));
        context.buffer_update(bindings.index_buffer, BufferSource::slice(&canvas.indices));

        context.begin_default_pass(PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
        context.apply_pipeline(pipeline);
        context.apply_bindings(bindings);
        context.apply_uniforms(UniformsSource::table(&canvas.size().to_array()));
        context.draw(0, canvas.indices.len() as i32, 1);
        context.end_render_pass();
        context.commit_frame();
    }
}
