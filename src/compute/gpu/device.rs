//! A device, its buffers, and the round trip of running a kernel on it.

use crate::{compute::packed::Pasta, field::bits};
use futures_channel::oneshot::{self, Canceled, Receiver};
use std::{
    fmt,
    ops::{Deref, Range},
    sync::{Arc, OnceLock},
};
use wgpu::{BufferUsages, ComputePipeline};

/// Threads in a workgroup, in every shader.
pub(super) const WORKGROUP: usize = 64;
/// The width of field.wgsl's limbs.
pub(super) const LIMB_BITS: usize = 13;

/// Why the GPU gave no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    /// There is no usable adapter.
    #[error("no WebGPU adapter is available")]
    NoAdapter,
    /// The job needs a larger buffer than WebGPU promises.
    #[error("this model is too large for WebGPU's buffers; use the CPU")]
    TooLarge,
    /// The device was lost, or reported an error.
    #[error("the GPU failed: {0}")]
    Failed(String),
    /// The inputs do not suit the model.
    #[error("{0}")]
    Input(String),
}

/// A WebGPU device.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    /// The first error that the device reported. It is of no use after that.
    failure: Arc<OnceLock<String>>,
    /// The number of dispatches before each read-back so far.
    #[cfg(test)]
    pub(crate) round_trips: std::sync::Mutex<Vec<usize>>,
}

/// A buffer that is freed when it is dropped. In a browser, wgpu's own waits for the garbage
/// collector, which does not know how much memory it holds.
pub(super) struct Buffer(wgpu::Buffer);

impl Deref for Buffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.0
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

/// One launch of a kernel: its storage buffers, in binding order, and its workgroups.
pub(super) struct Dispatch<'a> {
    pub(super) kernel: &'a ComputePipeline,
    pub(super) buffers: Vec<&'a Buffer>,
    pub(super) workgroups: [usize; 2],
}

impl Gpu {
    /// Opens the best adapter. One that runs on the CPU is right, but slower than not using it.
    pub async fn request(allow_software: bool) -> Result<Self, GpuError> {
        #[cfg(target_arch = "wasm32")]
        if !wgpu::util::is_browser_webgpu_supported().await {
            return Err(GpuError::NoAdapter);
        }
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
        });
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|_| GpuError::NoAdapter)?;
        let info = adapter.get_info();
        if info.device_type == wgpu::DeviceType::Cpu && !allow_software {
            return Err(GpuError::NoAdapter);
        }
        let request = || adapter.request_device(&Default::default());
        #[cfg(target_arch = "wasm32")]
        let request = || super::browser::naming_no_limits(request);
        let (device, queue) = request().await.map_err(failed)?;

        let failure = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        let on_loss = failure.clone();
        device.set_device_lost_callback(move |_, why| {
            on_loss.get_or_init(|| format!("device lost: {why}"));
        });
        Ok(Self {
            device,
            queue,
            info,
            failure,
            #[cfg(test)]
            round_trips: Default::default(),
        })
    }

    /// Whether this is a program on the CPU, whose speed says nothing about a GPU's.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    #[cfg(test)]
    pub(crate) fn destroy(&self) {
        self.device.destroy();
    }

    /// Compiles a kernel that may use field.wgsl's arithmetic in the field `F`.
    pub(super) fn kernel<F: Pasta>(&self, constants: &str, source: &str) -> ComputePipeline {
        let limb = |index: usize| bits(&F::ORDER, LIMB_BITS * index, LIMB_BITS);
        let four_limbs = |first: usize| {
            let [a, b, c, d] = std::array::from_fn(|i| limb(first + i));
            format!("vec4i({a}, {b}, {c}, {d})")
        };
        let order = [0, 4, 8, 12, 16].map(four_limbs).join(", ");
        let field = include_str!("field.wgsl");
        let header = format!("const WORKGROUP = {WORKGROUP}u;\nconst ORDER = Field({order});\n");
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl([&header, constants, field, source].concat().into()),
        });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// A storage buffer of zeros.
    pub(super) fn buffer(&self, bytes: usize) -> Result<Buffer, GpuError> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        check_size(bytes)?;
        Ok(self.allocate(bytes, usage))
    }

    pub(super) fn upload<T: bytemuck::NoUninit>(&self, values: &[T]) -> Result<Buffer, GpuError> {
        // WebGPU copies only whole words, so the last is padded.
        let (words, rest) = bytemuck::cast_slice::<T, u8>(values).as_chunks::<4>();
        let buffer = self.buffer(size_of_val(values).next_multiple_of(4))?;
        self.queue.write_buffer(&buffer, 0, words.as_flattened());
        if !rest.is_empty() {
            let last: [u8; 4] = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
            self.queue.write_buffer(&buffer, size_of_val(words) as u64, &last);
        }
        Ok(buffer)
    }

    fn allocate(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        let size = bytes as u64;
        Buffer(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    /// Submits the dispatches, in order, and reads some bytes of `output` back.
    pub(super) async fn run<T: bytemuck::Pod>(
        &self,
        dispatches: &[Dispatch<'_>],
        output: &Buffer,
        bytes: Range<usize>,
    ) -> Result<Vec<T>, GpuError> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch { kernel, buffers, workgroups: [x, y] } in dispatches {
            pass.set_pipeline(kernel);
            let entries = (0..).zip(buffers).map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            });
            let group = wgpu::BindGroupDescriptor {
                label: None,
                layout: &kernel.get_bind_group_layout(0),
                entries: &entries.collect::<Vec<_>>(),
            };
            pass.set_bind_group(0, &self.device.create_bind_group(&group), &[]);
            pass.dispatch_workgroups(*x as u32, *y as u32, 1);
        }
        drop(pass);
        let staging = self.allocate(bytes.len(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.copy_buffer_to_buffer(output, bytes.start as u64, &staging, 0, bytes.len() as u64);
        self.queue.submit([encoder.finish()]);
        #[cfg(test)]
        self.round_trips.lock().expect("no holder panics").push(dispatches.len());

        let (sender, mapped) = oneshot::channel();
        staging.map_async(wgpu::MapMode::Read, .., |result| _ = sender.send(result));
        let mapped = self.wait_for(mapped).await;
        // The device's own report says more than that the mapping failed.
        if let Some(failure) = self.failure.get() {
            return Err(failed(failure));
        }
        mapped.map_err(failed)?.map_err(failed)?;
        Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).map_err(failed)?))
    }

    /// A browser runs the device's callbacks by itself.
    #[cfg(target_arch = "wasm32")]
    async fn wait_for<T>(&self, answer: Receiver<T>) -> Result<T, Canceled> {
        answer.await
    }

    /// `Device::poll` panics if the driver loses the device. An empty submission runs the same
    /// callbacks, and reports the loss instead.
    #[cfg(not(target_arch = "wasm32"))]
    async fn wait_for<T>(&self, mut answer: Receiver<T>) -> Result<T, Canceled> {
        while self.failure.get().is_none() {
            self.queue.submit([]);
            if let Some(answer) = answer.try_recv()? {
                return Ok(answer);
            }
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
        Err(Canceled)
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.info.name.is_empty() { "WebGPU adapter" } else { &self.info.name };
        write!(f, "{name}{}", if self.is_software() { " (software, not a GPU)" } else { "" })
    }
}

pub(super) fn check_size(bytes: usize) -> Result<(), GpuError> {
    let fits = bytes as u64 <= wgpu::Limits::default().max_storage_buffer_binding_size;
    if fits { Ok(()) } else { Err(GpuError::TooLarge) }
}

pub(super) fn failed(error: impl ToString) -> GpuError {
    GpuError::Failed(error.to_string())
}
