// Every host has WebAssembly, but TypeScript declares it only along with the DOM.
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

/** A byte offset in a kernel's memory. */
export type Address = number;

export interface KernelExports {
  readonly memory: { readonly buffer: ArrayBuffer };
}

/** Instantiates the kernel with the imports that its `host.ts` declares. */
export type Instantiate<Exports> = (host: object) => Exports;

/**
 * Returns a getter for one kernel instance per thread. WebAssembly memory cannot shrink, so the
 * instance is held by a weak reference.
 */
export function createSharedKernel<Exports extends KernelExports, Kernel extends object>(
  getCode: () => Uint8Array,
  createKernel: (instantiate: Instantiate<Exports>) => Kernel,
): () => Kernel {
  let module: object | undefined;
  let kernelRef: WeakRef<Kernel> | undefined;
  const instantiate: Instantiate<Exports> = (host) => {
    module ??= new WebAssembly.Module(getCode());
    return new WebAssembly.Instance(module, { host }).exports as Exports;
  };
  return () => {
    let kernel = kernelRef?.deref();
    if (!kernel) {
      kernel = createKernel(instantiate);
      kernelRef = new WeakRef(kernel);
    }
    return kernel;
  };
}
