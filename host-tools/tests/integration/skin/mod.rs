//! The skin and the parts, from a mesh file to the vertex buffer.

mod binding;
mod buffers;
mod creases;
mod fixture;
mod gpu;
mod guesses;
mod marks;
mod parts;
mod refinement;
mod wear;
