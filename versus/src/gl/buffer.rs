//! Buffers and vertex arrays.

use anyhow::{Result, ensure};
use bytemuck::{Pod, cast_slice};
use glow::HasContext;
pub use glow::VertexArray;

use super::{Gl, created};

impl Gl {
    /// A new one, which is bound.
    pub fn vertex_array(&self) -> Result<VertexArray> {
        let array = created(unsafe { self.0.create_vertex_array() })?;
        self.bind_vertex_array(array);
        Ok(array)
    }

    pub fn bind_vertex_array(&self, array: VertexArray) {
        unsafe { self.0.bind_vertex_array(Some(array)) }
    }

    /// Binds a new buffer with these contents.
    pub fn buffer<T: Pod>(&self, target: u32, contents: &[T]) -> Result<()> {
        unsafe {
            self.0.bind_buffer(target, Some(created(self.0.create_buffer())?));
            self.0.buffer_data_u8_slice(target, cast_slice(contents), glow::STATIC_DRAW);
        }
        Ok(())
    }

    /// Reads consecutive locations from the bound buffer, in which vectors of floats with these lengths take turns.
    pub fn attributes(&self, first_location: u32, lengths: &[i32]) {
        let (stride, mut offset) = (4 * lengths.iter().sum::<i32>(), 0);
        for (location, &length) in (first_location..).zip(lengths) {
            unsafe {
                self.0.vertex_attrib_pointer_f32(location, length, glow::FLOAT, false, stride, offset);
                self.0.enable_vertex_attrib_array(location);
            }
            offset += 4 * length;
        }
    }

    /// Gives the bound vertex buffer new storage, for so many bytes.
    pub fn orphan_vertices(&self, bytes: usize) {
        unsafe { self.0.buffer_data_size(glow::ARRAY_BUFFER, bytes as i32, glow::STREAM_DRAW) }
    }

    /// Writes with `glBufferSubData`.
    pub fn write_vertices<T: Pod>(&self, first: usize, vertices: &[T]) {
        let offset = (first * size_of::<T>()) as i32;
        unsafe { self.0.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, offset, cast_slice(vertices)) }
    }

    /// Writes through a mapping, to a range that no draw has used since the buffer was orphaned.
    pub fn map_vertices<T: Pod>(&self, first: usize, vertices: &[T]) -> Result<()> {
        let (offset, bytes): (_, &[u8]) = ((first * size_of::<T>()) as i32, cast_slice(vertices));
        let access = glow::MAP_WRITE_BIT | glow::MAP_INVALIDATE_RANGE_BIT | glow::MAP_UNSYNCHRONIZED_BIT;
        unsafe {
            let mapping = self.0.map_buffer_range(glow::ARRAY_BUFFER, offset, bytes.len() as i32, access);
            ensure!(!mapping.is_null(), "a buffer cannot be mapped");
            mapping.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.0.unmap_buffer(glow::ARRAY_BUFFER);
        }
        Ok(())
    }
}
