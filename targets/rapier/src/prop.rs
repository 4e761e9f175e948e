//! One prop's memory, and the table that finds it by its collider.

use crate::hull::Hulls;
use crumple_core::{Actor, Asset, Body, Load};
use rapier3d::prelude::{ColliderHandle, Vector};

pub struct Prop<'a> {
    pub collider: ColliderHandle,
    pub asset: &'a Asset<'a>,
    memory: Vec<u32>,
    /// What the core's world remembers of it.
    record: Vec<u32>,
    pub frozen: bool,
    pub priority: f32,
    /// Whether the game has changed it, so that it may grow by any amount.
    pub edited: bool,
    /// The game's own standing loads.
    pub loads: Vec<Load>,
    pub hulls: Hulls,
}

impl<'a> Prop<'a> {
    pub fn new(asset: &'a Asset<'a>) -> Self {
        Self {
            collider: ColliderHandle::invalid(),
            asset,
            memory: vec![0; asset.state_bytes().div_ceil(4)],
            record: vec![0; asset.actor_bytes().div_ceil(4)],
            frozen: false,
            priority: 1.0,
            edited: false,
            loads: Vec::new(),
            hulls: Hulls::default(),
        }
    }

    pub fn body(&mut self) -> Body<'_> {
        self.body_and_record().0
    }

    pub fn body_and_record(&mut self) -> (Body<'_>, &mut [u8]) {
        let body = Body::resume(self.asset, bytemuck::cast_slice_mut(&mut self.memory));
        (body.expect("the memory was sized by the asset"), bytemuck::cast_slice_mut(&mut self.record))
    }

    /// Whether a lasting force, in its own frame, may be more than it carries.
    pub fn is_overloaded(&self, force: Vector) -> bool {
        !self.frozen && Actor::is_overloaded(bytemuck::cast_slice(&self.record), force.into())
    }
}

/// Props at the indices of their colliders, so that a look-up is one load.
#[derive(Default)]
pub struct Table<'a>(Vec<Option<Prop<'a>>>);

fn index(collider: ColliderHandle) -> usize {
    collider.into_raw_parts().0 as usize
}

impl<'a> Table<'a> {
    pub fn insert(&mut self, prop: Prop<'a>) {
        let index = index(prop.collider);
        if self.0.len() <= index {
            self.0.resize_with(index + 1, || None);
        }
        self.0[index] = Some(prop);
    }

    pub fn remove(&mut self, collider: ColliderHandle) -> Option<Prop<'a>> {
        self.0.get_mut(index(collider))?.take_if(|prop| prop.collider == collider)
    }

    pub fn get(&self, collider: ColliderHandle) -> Option<&Prop<'a>> {
        self.0.get(index(collider))?.as_ref().filter(|prop| prop.collider == collider)
    }

    pub fn get_mut(&mut self, collider: ColliderHandle) -> Option<&mut Prop<'a>> {
        self.0.get_mut(index(collider))?.as_mut().filter(|prop| prop.collider == collider)
    }

    /// The prop of each of some different colliders, which come in the order of their indices.
    pub fn each_mut(&mut self, colliders: &[ColliderHandle]) -> Vec<Option<&mut Prop<'a>>> {
        let (mut slots, mut next) = (self.0.iter_mut(), 0);
        let take = |&collider: &ColliderHandle| {
            let skipped = index(collider) - std::mem::replace(&mut next, index(collider) + 1);
            slots.nth(skipped)?.as_mut().filter(|prop| prop.collider == collider)
        };
        colliders.iter().map(take).collect()
    }

    /// The asset of a collider that can dent.
    pub fn yielding(&self, collider: ColliderHandle) -> Option<&'a Asset<'a>> {
        self.get(collider).filter(|prop| !prop.frozen).map(|prop| prop.asset)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Prop<'a>> {
        self.0.iter_mut().flatten()
    }
}
